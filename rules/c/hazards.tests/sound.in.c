void read_all(struct table *table, char *mode) {
    char line[80];
    fgets(line, sizeof line, stdin);
    void *rows = realloc(table->rows, 2 * table->size);
    memset(line, 0, sizeof line);
    strncat(line, mode, sizeof line - strlen(line) - 1);
    if (strcmp(mode, "append") == 0 || *mode == "ab"[0])
        return;
}
