long ticks;
