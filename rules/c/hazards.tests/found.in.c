void read_all(struct table *table, char *mode) {
    char line[80];
    gets(line);
    table->rows = realloc(table->rows, 2 * table->size);
    memset(line, sizeof line, 0);
    strncat(line, mode, sizeof line);
    if (mode == "append")
        return;
}
