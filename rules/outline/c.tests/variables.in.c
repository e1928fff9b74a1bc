struct sum { double total; };
typedef int four[4];
int calls;

/* Scales a matrix. */
double scale(int n, double m[n][n], double factor, const char *note) {
    struct sum sum = {0};
    const four weights = {1, 2, 3, 4};
    int row[4], i, seen = 0, *alias = &seen;
#pragma rw outline
    for (i = 0; i < n; i++) {
        if (!m[i][0]) continue; // an empty row
        m[i][i] *= factor;
        sum.total += m[i][i];
        row[i % 4] = sizeof row + sizeof weights + *alias + seen;
        calls++;
        note++;
#pragma rw outline name(inner)
        m[i][0] = i;
    }
    return sum.total;
}
