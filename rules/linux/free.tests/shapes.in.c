void drop(char *block, char **all, struct item *item, int count) {
	while (count--)
		kfree(block);
	for (count = 0; count < 4; count++)
		kfree(all[count]);
	while (count--)
		kfree(next_block());
	if (next_block())
		kfree(next_block());
	kfree(item);
	last = (long)item;
}
