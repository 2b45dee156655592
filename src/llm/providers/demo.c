/* No model at all: it copies a challenge's own answers, right or wrong by a fixed lottery. It lets
 * anyone see an evaluation without a key. */
#include "base/digest.h"
#include "base/list.h"
#include "llm/fence.h"
#include "llm/provider.h"

static const char *const models[] = {"strong", "weak", NULL};

enum {
    STRONG_PERCENT = 85,
    WEAK_PERCENT = 45,
};

static GRand *lottery(const char *model, const Chat *chat) {
    Digest digest;
    digest_init(&digest);
    digest_add_text(&digest, model);
    digest_add_text(&digest, chat->challenge->id);
    digest_add_text(&digest, chat->variant->language->name);
    digest_add_number(&digest, chat->sample);
    digest_add_number(&digest, (double)json_array_size(chat->messages));
    g_autofree char *hex = digest_finish(&digest);
    hex[8] = '\0';
    return g_rand_new_with_seed((guint32)g_ascii_strtoull(hex, NULL, 16));
}

static const Answer *draw(const Chat *chat, AnswerRole role, GRand *random) {
    const Answer *chosen = NULL;
    int seen = 0;
    FOR_EACH (Answer, answer, chat->challenge->answers)
        if (answer->role == role && answer->language == chat->variant->language &&
            g_rand_int_range(random, 0, ++seen) == 0)
            chosen = answer;
    return chosen;
}

static const Answer *choose(const char *model, const Chat *chat) {
    int percent_right = g_str_equal(model, "strong") ? STRONG_PERCENT : WEAK_PERCENT;
    g_autoptr(GRand) random = lottery(model, chat);
    if (g_rand_int_range(random, 0, 100) < percent_right)
        return challenge_answer(chat->challenge, chat->variant->language, ANSWER_REFERENCE);
    const Answer *wrong = draw(chat, ANSWER_WRONG, random);
    return wrong ? wrong : draw(chat, ANSWER_STARTER, random);
}

static char *answer(const char *model, const Chat *chat) {
    const Answer *chosen = choose(model, chat);
    if (!chosen)
        return g_strdup("This is a demo, and it has no answer to copy this time.");
    GString *text = g_string_new("This is a demo: the answer is copied from the challenge.\n\n");
    fence_append_files(text, chosen->language, chosen->files);
    return g_string_free(text, false);
}

const Provider demo_provider = {
    .name = "demo",
    .own_models = models,
    .answer = answer,
};
