void irrelevant(void) { lock(a); if if k ? : ; probe(yes); }
void may_unlock(void) { lock(a); if if unlock a ? : ; probe(unknown); }
void may_lock(void) { if if lock a ? : ; probe(unknown); unlock(b); }
