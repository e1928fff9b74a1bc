void walk(struct list_head *all) {
	struct item *item;
	int cpu;

	for_each_item(item, all)
		if (item)
			count++;
	for_each_cpu(cpu, mask)
		if (!cpu)
			count++;
	list_for_each_entry(item, all, link)
		count++;
	last = item;
}

void search(struct device_node *parent) {
	struct device_node *child, *found;

	for_each_child_of_node(parent, child) {
		while (is_busy())
			break;
		if (is_last())
			break;
	}
	for_each_child_of_node(parent, found)
		if (is_last())
			break;
	of_node_put(found);
}
