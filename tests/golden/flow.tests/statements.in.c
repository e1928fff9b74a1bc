void branches(int k) { lock(a); if (k) unlock(a); probe(yes); if (k) unlock(a); else unlock(a); probe(no); }
void others(void) { lock(a); lock(b); unlock(a); probe(yes); unlock(b); probe(no); }
void round(int k) { while (k--) { probe(yes); lock(a); if (k) continue; unlock(a); } }
void endless(int k) { lock(a); while (1) { if (k) { unlock(a); break; } } probe(no); }
void once(void) { do { probe(no); lock(a); } while (0); probe(yes); }
void counted(int k) { for (lock(a); k; probe(no)) unlock(a); probe(yes); }
void cases(int k) { switch (k) { case 1: lock(a); case 2: probe(yes); break; default: probe(no); } probe(yes); }
void covered(int k) { lock(a); switch (k) { case 1: default: unlock(a); } probe(no); }
void uncovered(int k) { lock(a); switch (k) { case 1: unlock(a); } probe(yes); }
void back(int k) { again: probe(yes); lock(a); if (k) goto again; return; probe(no); }
void computed(void *p) { lock(a); goto *p; probe(no); there: probe(yes); }
void iterator(void) { lock(a); each(p, list) { unlock(a); } probe(yes); }
void leaves(int k) { if (k) { lock(a); abort(); } probe(no); }
_Noreturn void die(void);
void declared(int k) { if (k) { lock(a); die(); } probe(no); }
void whole(int k) { setup(); ends(no); if (k) exit(1); cleanup(); ends(yes); }
