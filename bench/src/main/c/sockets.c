/* The C twin of the messages over an rsocket or a TCP socket. StreamEnd has them in Java. */
#include "deadline.h"
#include <sys/socket.h>

#define FLAGS (MSG_DONTWAIT | MSG_NOSIGNAL)

/* CSocketLoops knows this order. */
enum outcome { DONE, SEND_FAILED, RECV_FAILED, CLOSED, GAVE_UP };

/* CSocketLoops fills it as an array of longs, in this order. */
struct stream {
    int64_t error; /* errno, after a call has failed */
    ssize_t (*send)(int, const void *, size_t, int);
    ssize_t (*recv)(int, void *, size_t, int);
    int64_t descriptor;
    const char *out;
    char *in;
    int64_t size;
    struct deadline deadline;
};

/* Moves one whole message. The deadline starts again whenever a byte has moved. */
static inline __attribute__((always_inline)) enum outcome transfer(struct stream *s, bool sending)
{
    struct wait wait = {0};
    for (int64_t at = 0; at < s->size;) {
        ssize_t moved = sending ? s->send(s->descriptor, s->out + at, s->size - at, FLAGS)
                                : s->recv(s->descriptor, s->in + at, s->size - at, FLAGS);
        if (moved > 0) {
            at += moved;
            wait.idle_polls = 0;
        } else if (unlikely(moved == 0 && !sending)) {
            return CLOSED;
        } else if (unlikely(moved < 0 && errno != EAGAIN && errno != EINTR)) {
            s->error = errno;
            return sending ? SEND_FAILED : RECV_FAILED;
        } else if (must_give_up(&s->deadline, &wait)) {
            return GAVE_UP;
        }
    }
    return DONE;
}

int64_t twin_socket_ping(struct stream *s, int64_t count, int64_t *stamps)
{
    enum outcome outcome = DONE;
    for (int64_t i = 0; i < count && outcome == DONE; i++) {
        outcome = transfer(s, true);
        stamps[i] = now_ns();
        if (outcome == DONE)
            outcome = transfer(s, false);
    }
    return outcome;
}

int64_t twin_socket_send(struct stream *s, int64_t count)
{
    enum outcome outcome = DONE;
    for (int64_t i = 0; i < count && outcome == DONE; i++)
        outcome = transfer(s, true);
    return outcome;
}
