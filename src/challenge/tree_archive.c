/* Unpacks an archive in memory. Nothing is written to disk, so a name can reach no file. */
#include <archive.h>
#include <archive_entry.h>
#include <string.h>

#include "base/file.h"
#include "challenge/tree.h"

enum {
    BLOCK_SIZE = 1 << 16,
    HEADER_SIZE = 512,
    MOST_UNPACKED_MIB = 1024,
};

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)

/* Only the index at the end of a zip file shows that it is whole, and which members are links. */
static Archive *open_archive(const char *path, bool by_index, int *status) {
    Archive *archive = archive_read_new();
    if (by_index)
        archive_read_support_format_zip_seekable(archive);
    else
        archive_read_support_format_zip_streamable(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_filter_gzip(archive);
    *status = archive_read_open_filename(archive, path, BLOCK_SIZE);
    return archive;
}

bool path_is_archive(const char *path) {
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    int status;
    g_autoptr(Archive) archive = open_archive(path, false, &status);
    struct archive_entry *header;
    return status == ARCHIVE_OK && archive_read_next_header(archive, &header) != ARCHIVE_EOF &&
           archive_format(archive) != 0;
}

bool path_unpacks_beyond(const char *path, size_t most) {
    g_autoptr(Archive) archive = archive_read_new();
    archive_read_support_format_zip_seekable(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_filter_gzip(archive);
    struct archive_entry *header;
    char block[BLOCK_SIZE];
    size_t total = 0;
    int status = archive_read_open_filename(archive, path, BLOCK_SIZE);
    while (total <= most && status >= ARCHIVE_WARN &&
           (status = archive_read_next_header(archive, &header)) != ARCHIVE_EOF) {
        total += HEADER_SIZE;
        for (la_ssize_t count;
             total <= most && (count = archive_read_data(archive, block, sizeof block)) > 0;)
            total += (size_t)count;
    }
    return total > most;
}

static void fail_damaged(const Tree *tree, Archive *archive, GError **error) {
    const char *cause = archive_error_string(archive);
    tree_fail(tree, NULL, error, "the archive is damaged or cut short (%s)",
              cause ? cause : "no reason given");
}

/* With / between folders, as Windows tools do not always write it, and no leading "./". */
static char *name_of(struct archive_entry *header) {
    const char *name = archive_entry_pathname(header);
    while (name && g_str_has_prefix(name, "./"))
        name += 2;
    return g_strdelimit(g_utf8_make_valid(name ? name : "", -1), "\\", '/');
}

static bool lies_in_litter(const char *name) {
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    for (char **part = parts; *part; part++)
        if (name_is_litter(*part))
            return true;
    return false;
}

static GBytes *unpack(const Tree *tree, Archive *archive, const char *name, size_t *total,
                      GError **error) {
    GByteArray *content = g_byte_array_new();
    guint8 block[BLOCK_SIZE];
    la_ssize_t count = 0;
    while (!*error && (count = archive_read_data(archive, block, sizeof block)) > 0) {
        g_byte_array_append(content, block, (guint)count);
        *total += (size_t)count;
        if (content->len > (size_t)TREE_MOST_FILE_MIB << 20)
            tree_fail(tree, name, error, "larger than the limit of %d MiB", TREE_MOST_FILE_MIB);
        if (*total > (size_t)MOST_UNPACKED_MIB << 20)
            tree_fail(tree, NULL, error, "it unpacks to more than the limit of %d MiB",
                      MOST_UNPACKED_MIB);
    }
    if (count < 0)
        fail_damaged(tree, archive, error);
    return g_byte_array_free_to_bytes(content);
}

static void add_member(Tree *tree, Archive *archive, struct archive_entry *header, size_t *total,
                       GError **error) {
    g_autofree char *name = name_of(header);
    if (archive_entry_filetype(header) == AE_IFDIR || g_str_has_suffix(name, "/"))
        return;
    if (!file_name_is_safe(name)) {
        tree_fail(tree, NULL, error, "the name \"%s\" does not stay inside the archive", name);
    } else if (archive_entry_filetype(header) != AE_IFREG || archive_entry_hardlink(header)) {
        tree_fail(tree, name, error, "an archive may hold only plain files, and no links");
    } else {
        g_autoptr(GBytes) content = unpack(tree, archive, name, total, error);
        if (lies_in_litter(name))
            return;
        TreeEntry *entry = tree_add(tree, name);
        entry->content = g_steal_pointer(&content);
        entry->executable = archive_entry_perm(header) & S_IXUSR;
    }
}

static void refuse_repeated_names(const Tree *tree, GError **error) {
    TreeEntry **entries = (TreeEntry **)tree->entries->pdata;
    for (unsigned i = 1; i < tree->entries->len; i++)
        if (g_str_equal(entries[i - 1]->name, entries[i]->name))
            tree_fail(tree, entries[i]->name, error, "the archive holds two files of this name");
}

Tree *tree_open_archive(const char *path, GError **error) {
    Tree *tree = tree_new(path);
    int status;
    g_autoptr(Archive) archive = open_archive(path, true, &status);
    struct archive_entry *header;
    size_t total = 0;
    for (int members = 0; status >= ARCHIVE_WARN && !*error; members++) {
        status = archive_read_next_header(archive, &header);
        if (status == ARCHIVE_EOF)
            break;
        if (members == TREE_MOST_FILES)
            tree_fail(tree, NULL, error, "more than the limit of %d files", TREE_MOST_FILES);
        else if (status >= ARCHIVE_WARN)
            add_member(tree, archive, header, &total, error);
    }
    if (status < ARCHIVE_WARN)
        fail_damaged(tree, archive, error);
    tree_sort(tree);
    refuse_repeated_names(tree, error);
    return tree;
}
