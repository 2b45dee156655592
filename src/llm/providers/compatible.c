/* Any server that imitates OpenAI's Chat Completions: vLLM, llama.cpp, OpenRouter and others. It
 * has variables of its own, so that an OpenAI key never goes to a third party. */
#include "llm/providers/openai.h"

static json_t *request(const char *model, json_t *messages, const ChatOptions *options,
                       char **path) {
    *path = g_strdup("/chat/completions");
    return openai_chat_body(model, messages, options, "max_tokens");
}

const Provider compatible_provider = {
    .name = "compatible",
    .base_variable = "COMPATIBLE_BASE_URL",
    .key_variables = WORDS("COMPATIBLE_API_KEY"),
    .complete = openai_complete,
    .truncated = WORDS("length"),
    .refused = WORDS("content_filter"),
    .request = request,
    .read_event = openai_read_chunk,
    .classify = openai_classify,
    .list = openai_list,
};
