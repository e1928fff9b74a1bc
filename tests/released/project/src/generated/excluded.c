void fill(void) { char row[4]; clear(row); }
