struct sum { double total; };
typedef int four[4];
int calls;

static void inner(int n, double m[n][n], int i) {
    m[i][0] = i;
}

static void scale_part(int n, int *i_ref, double m[n][n], double factor, struct sum *sum_ref, int (*row_ref)[4], const four *weights_ref, int *alias, int *seen_ref, const char **note_ref) {
    int i = *i_ref;
    const char *note = *note_ref;
    for (i = 0; i < n; i++) {
        if (!m[i][0]) continue; // an empty row
        m[i][i] *= factor;
        (*sum_ref).total += m[i][i];
        (*row_ref)[i % 4] = sizeof *row_ref + sizeof *weights_ref + *alias + *seen_ref;
        calls++;
        note++;
        inner(n, m, i);
    }
    *i_ref = i;
    *note_ref = note;
}

/* Scales a matrix. */
double scale(int n, double m[n][n], double factor, const char *note) {
    struct sum sum = {0};
    const four weights = {1, 2, 3, 4};
    int row[4], i, seen = 0, *alias = &seen;
    scale_part(n, &i, m, factor, &sum, &row, &weights, alias, &seen, &note);
    return sum.total;
}
