void and(int k) { lock(a); if (k && unlock(a)) probe(no); else probe(yes); }
void or(int k) { lock(a); if (!(k || unlock(a))) probe(no); probe(yes); }
void value(int k) { lock(a); k = k && unlock(a); probe(yes); k = k ? unlock(a) : unlock(a); probe(no); }
void outcome(void) { if (!lock(a)) { probe(no); return; } probe(yes); }
void inner(int k) { lock(a); k = ({ if (k) goto out; unlock(a); 1; }); probe(no); out: probe(yes); }
void same_step(void) { f(lock(a), probe(no)); }
