/* Counts the instructions of one thread with the processor's trap flag, which needs no performance counter
 * and no privilege. While the flag is set, every instruction raises SIGTRAP. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <ucontext.h>

#define TRAP_FLAG 0x100
#define NO_COUNT (-1)

struct count {
    int64_t steps;
    int64_t limit;
    greg_t last_address;
    bool running;
};

/* Other TLS models may allocate on first use, which a signal handler must not. */
static __thread volatile struct count count __attribute__((tls_model("initial-exec")));

/* The kernel kills a thread that traps while SIGTRAP is blocked, and a new thread would inherit the flag. */
static bool is_unsafe_to_step(const greg_t *registers)
{
    const uint8_t *next = (const uint8_t *)registers[REG_RIP];
    if (next[0] != 0x0f || next[1] != 0x05)
        return false;
    greg_t call = registers[REG_RAX];
    return call == SYS_rt_sigprocmask || call == SYS_clone || call == SYS_clone3 || call == SYS_fork ||
           call == SYS_vfork;
}

static void on_trap(int number, siginfo_t *info, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    /* Emulators and sandboxes give a step another code. */
    if (info->si_code != TRAP_TRACE && !(registers[REG_EFL] & TRAP_FLAG)) {
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    if (count.running) {
        /* A repeated string instruction traps again and again at one address, and counts once. */
        count.steps += registers[REG_RIP] != count.last_address;
        count.last_address = registers[REG_RIP];
        if (--count.limit < 0 || is_unsafe_to_step(registers)) {
            count.steps = NO_COUNT;
            count.running = false;
        }
    }
    if (!count.running)
        registers[REG_EFL] &= ~TRAP_FLAG;
}

/* Counts at most `limit` steps from here on. Returns NO_COUNT if something else handles or blocks SIGTRAP. */
int64_t count_start(int64_t limit)
{
    struct sigaction action;
    sigset_t blocked;
    if (sigaction(SIGTRAP, NULL, &action) || sigprocmask(SIG_BLOCK, NULL, &blocked) ||
        sigismember(&blocked, SIGTRAP))
        return NO_COUNT;
    if (action.sa_sigaction != on_trap) {
        if (action.sa_handler != SIG_DFL)
            return NO_COUNT;
        action = (struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO | SA_RESTART};
        if (sigaction(SIGTRAP, &action, NULL))
            return NO_COUNT;
    }
    count = (struct count){.limit = limit, .running = true};
    /* The push stays clear of the red zone below the stack pointer. */
    __asm__ volatile("lea -128(%%rsp), %%rsp; pushfq; orq %0, (%%rsp); popfq; lea 128(%%rsp), %%rsp"
                     :
                     : "i"(TRAP_FLAG)
                     : "memory", "cc");
    return 0;
}

/* Returns the steps since count_start, or NO_COUNT if stepping was given up. */
int64_t count_stop(void)
{
    count.running = false;
    return count.steps;
}
