void sound(struct node *node, char **names, const char *input) {
    char name[16];
    memset(name, 0, sizeof(name));
    memcpy(&node, input, sizeof(node));
    names = malloc(4 * sizeof(names));
    strcpy(name, "short");
    if (strlen(input) < sizeof name) strcpy(name, input);
    sprintf(name, "%.9s 100%%s", input);
    scanf("%15s", name);
}
