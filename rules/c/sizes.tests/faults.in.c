void faults(struct node *node, char given[16], const char *input) {
    char name[16];
    memset(node, 0, sizeof(node));
    node = malloc(sizeof node);
    fgets(given, sizeof(given), stdin);
    strcpy(name, input);
    sprintf(name, "<%s>", input);
    scanf("%s", name);
}
