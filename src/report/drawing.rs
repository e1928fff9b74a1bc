//! Diagrams as DOT and as Mermaid. Source text stands only in quoted labels, where nothing in it can act as markup.

use rwc_exchange::xaif::diagram::{Arrow, Diagram, Figure, Outline};

use super::text::{put, visible};

/// A longer line is cut off.
const MOST_CHARACTERS: usize = 72;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// For Graphviz
    Dot,
    Mermaid,
}

pub fn draw(diagram: &Diagram, format: Format) -> Vec<u8> {
    match format {
        Format::Dot => dot(diagram),
        Format::Mermaid => mermaid(diagram),
    }
}

fn dot(Diagram { figures, arrows }: &Diagram) -> Vec<u8> {
    let escaped = |line: &[u8]| shortened(line).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    let mut out = b"digraph {\n".to_vec();
    for (index, Figure { outline, lines }) in figures.iter().enumerate() {
        let shape = match outline {
            Outline::Box => "box",
            Outline::Decision => "hexagon",
            Outline::Round => "ellipse",
            Outline::Point => "point",
        };
        let line_end = if lines.len() > 1 { "\\l" } else { "" };
        let label: String = lines.iter().map(|line| escaped(line) + line_end).collect();
        put!(out, "  n{index} [shape={shape}, label=\"{label}\"];\n");
    }
    for Arrow { from, to, label } in arrows {
        let label = if label.is_empty() { String::new() } else { format!(" [label=\"{}\"]", escaped(label)) };
        put!(out, "  n{from} -> n{to}{label};\n");
    }
    put!(out, "}}\n");
    out
}

fn mermaid(Diagram { figures, arrows }: &Diagram) -> Vec<u8> {
    // Mermaid reads HTML, Markdown, formulas, icons and directives even between quotes.
    let plain = |character: char| match character.is_ascii_punctuation() && !"()+-/=,.".contains(character) {
        true => format!("#{};", u32::from(character)),
        false => character.to_string(),
    };
    let escaped = |line: &[u8]| shortened(line).chars().map(plain).collect::<String>();
    let mut out = b"flowchart TD\n".to_vec();
    for (index, Figure { outline, lines }) in figures.iter().enumerate() {
        let (open, close) = match outline {
            Outline::Box => ("[", "]"),
            Outline::Decision => ("{{", "}}"),
            Outline::Round => ("([", "])"),
            Outline::Point => ("((", "))"),
        };
        let label = lines.iter().map(|line| escaped(line)).collect::<Vec<_>>().join("<br>");
        put!(out, "  n{index}{open}\"{}\"{close}\n", if label.is_empty() { " " } else { &label });
    }
    for Arrow { from, to, label } in arrows {
        let label = if label.is_empty() { String::new() } else { format!("|\"{}\"|", escaped(label)) };
        put!(out, "  n{from} -->{label} n{to}\n");
    }
    out
}

fn shortened(line: &[u8]) -> String {
    let line = visible(line).replace('\t', " ");
    line.char_indices().nth(MOST_CHARACTERS).map_or_else(|| line.clone(), |(end, _)| format!("{} ...", &line[..end]))
}
