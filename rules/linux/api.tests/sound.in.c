struct range { unsigned long start, end; };

int partly_zeroed(char *buffer, struct range *range)
{
	buffer = kmalloc(64, GFP_KERNEL);
	if (!buffer)
		return -ENOMEM;
	memset(buffer, 0, 8);
	registers = (char __iomem *)vmalloc(64);
	return range->end - range->start + 1;
}

void *ERR_CAST_of(void *pointer) { return ERR_PTR(-EINVAL); }
