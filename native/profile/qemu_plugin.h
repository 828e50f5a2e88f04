/* The part of QEMU's plug-in interface that the profiler uses. Distributions do not ship QEMU's own
 * header, and each QEMU takes only some versions of the interface, so the build defines INTERFACE:
 *
 *   1  QEMU 8.2 and before
 *   2  QEMU 9.0: nothing that is used here has changed, but it refuses version 1
 *   3  QEMU 9.1 to 11.0: an instruction's bytes are copied out
 *   7  QEMU 11.1: a callback gets data of the plug-in's, in place of its id
 */
#ifndef QEMU_PLUGIN_H
#define QEMU_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint64_t qemu_plugin_id_t;
typedef uint32_t qemu_plugin_meminfo_t;
struct qemu_info_t;
struct qemu_plugin_tb; /* a translation block: instructions that are translated and run together */
struct qemu_plugin_insn;
struct qemu_plugin_hwaddr;
enum qemu_plugin_cb_flags { QEMU_PLUGIN_CB_NO_REGS };
enum qemu_plugin_mem_rw { QEMU_PLUGIN_MEM_RW = 3 };

#if INTERFACE >= 7
#define CALLBACK_ARGUMENT void *data
#define TRANSLATION_ARGUMENTS struct qemu_plugin_tb *tb, void *data
#define WITH_NO_DATA , NULL
void qemu_plugin_reset(qemu_plugin_id_t, void (*)(CALLBACK_ARGUMENT), void *);
void qemu_plugin_register_vcpu_tb_trans_cb(qemu_plugin_id_t, void (*)(TRANSLATION_ARGUMENTS),
                                           void *);
#else
#define CALLBACK_ARGUMENT qemu_plugin_id_t id
#define TRANSLATION_ARGUMENTS qemu_plugin_id_t id, struct qemu_plugin_tb *tb
#define WITH_NO_DATA
void qemu_plugin_reset(qemu_plugin_id_t, void (*)(CALLBACK_ARGUMENT));
void qemu_plugin_register_vcpu_tb_trans_cb(qemu_plugin_id_t, void (*)(TRANSLATION_ARGUMENTS));
#endif
void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_plugin_tb *, void (*)(unsigned, void *),
                                          enum qemu_plugin_cb_flags, void *);
void qemu_plugin_register_vcpu_insn_exec_cb(struct qemu_plugin_insn *, void (*)(unsigned, void *),
                                            enum qemu_plugin_cb_flags, void *);
void qemu_plugin_register_vcpu_mem_cb(struct qemu_plugin_insn *,
                                      void (*)(unsigned, qemu_plugin_meminfo_t, uint64_t, void *),
                                      enum qemu_plugin_cb_flags, enum qemu_plugin_mem_rw, void *);

size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *);
struct qemu_plugin_insn *qemu_plugin_tb_get_insn(const struct qemu_plugin_tb *, size_t index);
uint64_t qemu_plugin_insn_vaddr(const struct qemu_plugin_insn *);
size_t qemu_plugin_insn_size(const struct qemu_plugin_insn *);
#if INTERFACE >= 3
size_t qemu_plugin_insn_data(const struct qemu_plugin_insn *, void *copy, size_t size);
#else
const void *qemu_plugin_insn_data(const struct qemu_plugin_insn *);
#endif

bool qemu_plugin_mem_is_store(qemu_plugin_meminfo_t);
unsigned qemu_plugin_mem_size_shift(qemu_plugin_meminfo_t);
struct qemu_plugin_hwaddr *qemu_plugin_get_hwaddr(qemu_plugin_meminfo_t, uint64_t address);
bool qemu_plugin_hwaddr_is_io(const struct qemu_plugin_hwaddr *);
uint64_t qemu_plugin_hwaddr_phys_addr(const struct qemu_plugin_hwaddr *);

#endif
