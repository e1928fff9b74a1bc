void shrinks(int *v) {
    #pragma rw tile(4)
    for (int i = 0; i < v[0]; i++) v[i] = 0;
}
