#include "smt/channel.h"

#include "base/clock.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>

static bool wait_until_ready(int socket, short event, double deadline) {
    enum { LONGEST_WAIT_SECONDS = 3600 };
    for (;;) {
        double left = deadline - clock_seconds();
        if (left <= 0) return false;
        int milliseconds = 1 + (int)(1000 * (left < LONGEST_WAIT_SECONDS ? left : LONGEST_WAIT_SECONDS));
        int ready = poll(&(struct pollfd){.fd = socket, .events = event}, 1, milliseconds);
        if (ready > 0) return true;
        if (ready < 0 && errno != EINTR) return false;
    }
}

/* Sends from `out`, or else receives into `in`. */
static bool transfer(int socket, const char *out, char *in, size_t size, double deadline) {
    for (size_t done = 0; done < size;) {
        ssize_t moved = out ? send(socket, out + done, size - done, MSG_DONTWAIT | MSG_NOSIGNAL)
                            : recv(socket, in + done, size - done, MSG_DONTWAIT);
        if (moved > 0)
            done += (size_t)moved;
        else if (!moved || (errno != EAGAIN && errno != EINTR) ||
                 !wait_until_ready(socket, out ? POLLOUT : POLLIN, deadline))
            return false;
    }
    return true;
}

bool channel_send(int socket, Message message, double deadline) {
    uint64_t header[] = {message.number, message.text.size};
    return transfer(socket, (const char *)header, NULL, sizeof header, deadline) &&
           transfer(socket, message.text.data, NULL, message.text.size, deadline);
}

bool channel_receive(int socket, Arena *arena, Message *message, double deadline) {
    uint64_t header[2];
    if (!transfer(socket, NULL, (char *)header, sizeof header, deadline)) return false;
    char *text = arena_alloc(arena, header[1] + 1, 1);
    *message = (Message){header[0], {text, header[1]}};
    return transfer(socket, NULL, text, header[1], deadline);
}
