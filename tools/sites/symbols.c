// SPDX-License-Identifier: GPL-2.0
/* Takes symbols from libelf. It reads the file, as a mapped one could be cut short under it. */
#include <gelf.h>

#include "core/collect/system.h"
#include "sites/symbols.h"

/* Of libiberty, whose header each distribution puts elsewhere. Without options it omits arguments. */
char *cplus_demangle(const char *name, int options);

/* Others choose the @path, and to open a device or a pipe can do harm or block. -1 if it fails. */
int open_regular(const char *path, struct stat *status)
{
	int handle = open(path, O_PATH | O_CLOEXEC), fd = -1;

	if (handle < 0)
		return -1;
	if (!fstat(handle, status) && S_ISREG(status->st_mode))
		fd = open(phrase("/proc/self/fd/%d", handle).s, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	close(handle);
	return fd;
}

/* The next section of that @type after @section, which is NULL at first. */
static Elf_Scn *next_section(Elf *elf, Elf_Scn *section, GElf_Word type, GElf_Shdr *header)
{
	while ((section = elf_nextscn(elf, section)))
		if (gelf_getshdr(section, header) && header->sh_type == type)
			break;
	return section;
}

static bool find_segment(Elf *elf, u64 address, GElf_Phdr *segment)
{
	for (int i = 0; gelf_getphdr(elf, i, segment); i++)
		if (segment->p_type == PT_LOAD && address - segment->p_vaddr < segment->p_filesz)
			return true;
	return false;
}

/* Takes them from the table of that @type in @elf. Only the @program itself has their offsets. */
static bool add_symbols(struct symbols *symbols, Elf *elf, GElf_Word type, Elf *program)
{
	GElf_Shdr header = {};
	Elf_Data *data = elf_getdata(next_section(elf, NULL, type, &header), NULL);
	GElf_Phdr segment;
	GElf_Sym symbol;

	for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
		const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);

		if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size && name &&
		    find_segment(program, symbol.st_value, &segment))
			*push(symbols->items, symbols->count) = (struct symbol) {
				symbol.st_value - segment.p_vaddr + segment.p_offset, symbol.st_size,
				must(strndup(name, strcspn(name, "@"))),
			};
	}
	return symbols->count;
}

/* In hexadecimal, with a slash after the first byte as its file has it; or NULL. */
static char *build_id(Elf *elf)
{
	GElf_Shdr header;
	char *id = NULL;

	for (Elf_Scn *notes = NULL; !id && (notes = next_section(elf, notes, SHT_NOTE, &header));) {
		Elf_Data *data = elf_getdata(notes, NULL);
		size_t name, bytes;
		GElf_Nhdr note;

		if (data && gelf_getnote(data, 0, &note, &name, &bytes) && note.n_type == NT_GNU_BUILD_ID)
			for_each(byte, (unsigned char *)data->d_buf + bytes, MIN(note.n_descsz, 64))
				append(&id, id && strlen(id) == 2 ? "/" : "", "%02x", *byte);
	}
	return id;
}

/* From the separate file that a package of debug symbols installs under @root. */
static bool add_debug_symbols(struct symbols *symbols, Elf *program, const char *root)
{
	char *id __free = build_id(program);
	struct stat status;
	int fd = id ? open_regular(system_path("%s/usr/lib/debug/.build-id/%s.debug", root, id).s, &status) : -1;
	Elf *elf;

	if (fd < 0)
		return false;
	elf = elf_begin(fd, ELF_C_READ, NULL);
	add_symbols(symbols, elf, SHT_SYMTAB, program);
	elf_end(elf);
	close(fd);
	return symbols->count;
}

/* The program's process sees its files under @root. What is no ELF file has no symbols. */
void symbols_load(struct symbols *symbols, int fd, const char *root)
{
	Elf *elf;

	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ, NULL);
	if (add_symbols(symbols, elf, SHT_SYMTAB, elf) || add_debug_symbols(symbols, elf, "") ||
	    add_debug_symbols(symbols, elf, root) || add_symbols(symbols, elf, SHT_DYNSYM, elf))
		SORT_BY(symbols->items, symbols->count, offset);
	elf_end(elf);
}

/* Empty between functions: in a stripped file, the nearest name would be another function's. */
struct phrase symbols_find(const struct symbols *symbols, u64 offset)
{
	char *plain __free = NULL;
	size_t low = BISECT(i, symbols->count, symbols->items[i].offset <= offset);

	if (low == symbols->count || offset - symbols->items[low].offset >= symbols->items[low].size)
		return (struct phrase) {};
	plain = cplus_demangle(symbols->items[low].name, 0);
	return phrase("%s", plain ?: symbols->items[low].name);
}

void symbols_free(struct symbols *symbols)
{
	for_each(symbol, symbols->items, symbols->count)
		free(symbol->name);
	free(symbols->items);
}
