/* The parts of the Judge0 API that need no server. Nothing here opens a socket. */
#include "base/address.h"
#include "base/error.h"
#include "base/file.h"
#include "dispatch/judge0/wire.h"

static GBytes *random_bytes(GRand *chance, int most) {
    GByteArray *bytes = g_byte_array_new();
    for (int left = g_rand_int_range(chance, 0, most); left > 0; left--)
        g_byte_array_append(bytes, &(guint8){(guint8)g_rand_int(chance)}, 1);
    return g_byte_array_free_to_bytes(bytes);
}

static void test_base64_survives_wrapping_and_lost_padding(void) {
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    for (int round = 0; round < 500; round++) {
        g_autoptr(GBytes) original = random_bytes(chance, 100);
        json_auto_t *canonical = base64_to_json(original);
        g_autoptr(GString) mangled = g_string_new(NULL);
        for (const char *at = json_string_value(canonical); *at && *at != '='; at++)
            g_string_append_printf(mangled, "%c%s", *at,
                                   g_rand_int_range(chance, 0, 9) ? "" : "\r\n");
        json_auto_t *sent = json_string(mangled->str);
        g_autoptr(GBytes) decoded = base64_from_json(sent);
        g_assert_true(g_bytes_equal(decoded, original));
    }
}

static void test_a_zip_comes_back_whole_and_a_damaged_one_stays_in_bounds(void) {
    g_autoptr(GRand) chance = g_rand_new_with_seed(2);
    for (int round = 0; round < 300; round++) {
        g_autoptr(GPtrArray) files = files_new(), back = files_new(), salvaged = files_new();
        g_autoptr(GBytes) content = random_bytes(chance, 300);
        files_add(files, "folder/name", content)->executable = round % 2;
        g_autoptr(GBytes) zip = zip_pack(files);
        g_assert_true(zip_unpack(zip, 300, back, NULL));
        const File *file = files_find(back, "folder/name");
        g_assert_true(file && g_bytes_equal(file->content, content) &&
                      file->executable == round % 2);

        Span whole = bytes_span(zip);
        char *damaged = g_memdup2(whole.data, whole.size);
        damaged[g_rand_int_range(chance, 0, (int)whole.size)] = (char)g_rand_int(chance);
        g_autoptr(GBytes) broken = g_bytes_new_take(damaged, whole.size);
        g_autoptr(GError) error = NULL;
        g_assert_true(zip_unpack(broken, 300, salvaged, &error) == !error);
        file = salvaged->len ? salvaged->pdata[0] : NULL;
        g_assert_true(!file ||
                      (file_name_is_safe(file->name) && g_bytes_get_size(file->content) <= 300));
    }
}

static void assert_public(const char *list, bool expected) {
    g_auto(GStrv) texts = g_strsplit(list, " ", -1);
    for (char **text = texts; *text; text++) {
        Network address;
        if (!network_parse(*text, &address) || address_is_public(&address) != expected)
            g_test_fail_printf("%s", *text);
    }
}

static void test_which_addresses_are_public(void) {
    assert_public("192.0.2.1 172.15.255.255 172.32.0.0 100.128.0.0 2001:db8::1 ::ffff:192.0.2.1",
                  true);
    assert_public(
        "0.0.0.0 10.1.2.3 100.64.0.1 127.9.9.9 169.254.0.1 172.31.255.255 192.168.0.1 "
        "224.0.0.1 255.255.255.255 :: ::1 ::ffff:10.0.0.1 ::10.0.0.1 fe80::1 fd00::1 ff02::1 "
        "64:ff9b::a00:1 2002:a00:1:: 2001::1",
        false);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/judge0/base64", test_base64_survives_wrapping_and_lost_padding);
    g_test_add_func("/judge0/zip", test_a_zip_comes_back_whole_and_a_damaged_one_stays_in_bounds);
    g_test_add_func("/judge0/addresses", test_which_addresses_are_public);
    return g_test_run();
}
