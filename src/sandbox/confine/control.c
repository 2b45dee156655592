#include "sandbox/confine/control.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

typedef union {
    struct cmsghdr alignment;
    char bytes[CMSG_SPACE(CONTROL_MOST_FDS * sizeof(int)) + CMSG_SPACE(sizeof(struct ucred))];
} Ancillary;

bool control_send(int socket, const Control *message) {
    struct iovec parts[] = {{(void *)&message->header, sizeof message->header},
                            {message->text, message->text_size}};
    struct msghdr packet = {.msg_iov = parts, .msg_iovlen = 2};
    Ancillary ancillary = {0};
    if (message->fd_count) {
        size_t size = (size_t)message->fd_count * sizeof(int);
        packet.msg_control = &ancillary;
        packet.msg_controllen = CMSG_SPACE(size);
        ancillary.alignment = (struct cmsghdr){
            .cmsg_len = CMSG_LEN(size), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
        memcpy(ancillary.bytes + CMSG_LEN(0), message->fds, size);
    }
    return TEMP_FAILURE_RETRY(sendmsg(socket, &packet, MSG_NOSIGNAL)) > 0;
}

bool control_receive(int socket, Control *message) {
    struct iovec parts[] = {{&message->header, sizeof message->header},
                            {message->text, message->text_size}};
    Ancillary ancillary;
    struct msghdr packet = {.msg_iov = parts,
                            .msg_iovlen = 2,
                            .msg_control = &ancillary,
                            .msg_controllen = sizeof ancillary};
    ssize_t size = TEMP_FAILURE_RETRY(recvmsg(socket, &packet, MSG_CMSG_CLOEXEC));
    if (size < (ssize_t)sizeof message->header)
        return false;
    message->text_size = (size_t)size - sizeof message->header;
    message->fd_count = 0;
    for (struct cmsghdr *part = CMSG_FIRSTHDR(&packet); part; part = CMSG_NXTHDR(&packet, part)) {
        size_t length = part->cmsg_len - CMSG_LEN(0);
        if (part->cmsg_type == SCM_CREDENTIALS) {
            memcpy(&message->sender, CMSG_DATA(part), sizeof message->sender);
        } else if (length <= sizeof message->fds) {
            memcpy(message->fds, CMSG_DATA(part), length);
            message->fd_count = (int)(length / sizeof(int));
        }
    }
    return !(packet.msg_flags & (MSG_TRUNC | MSG_CTRUNC));
}
