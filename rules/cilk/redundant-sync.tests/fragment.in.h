// A function includes this file after it has spawned work.
cilk_sync;
