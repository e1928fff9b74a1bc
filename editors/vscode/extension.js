// Starts `rwc lsp`. The server decides which files are its own, since rwc.toml may give a language to any extension.
const { LanguageClient } = require("vscode-languageclient/node");

exports.activate = (context) => {
  const client = new LanguageClient("rwc", { command: "rwc", args: ["lsp"] }, { documentSelector: [{ scheme: "file" }] });
  context.subscriptions.push(client);
  return client.start();
};
