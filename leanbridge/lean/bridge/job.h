/* The start of every native job: memory management, constants and `main`. */
#include <lean/lean.h>

#define JOB_COLD __attribute__((cold, noinline))
#ifdef __OPTIMIZE__
#define JOB_INLINE static inline __attribute__((always_inline))
#else
#define JOB_INLINE static inline
#endif

/* Generators make and drop small constructors all the time, and Lean's allocator costs several calls
   for each. So we keep a bounded stock of dead ones for each size. They stay blocks of Lean's
   allocator, and Lean's library may free any object that we hand out. */
#define JOB_LARGEST_SPARE 128
#define JOB_MOST_SPARES 65536

static _Thread_local struct { lean_object* first; size_t count; } job_spares[JOB_LARGEST_SPARE / 8 + 1]
    __attribute__((tls_model("local-exec")));

#ifdef LEAN_MIMALLOC
#define JOB_SIZE_FIELD(size) size
#else
#define JOB_SIZE_FIELD(size) 0
#endif

__attribute__((noinline)) static lean_object* job_alloc_fresh(unsigned size) {
    return lean_alloc_small_object(size);
}

JOB_INLINE lean_object* job_alloc_ctor(unsigned tag, unsigned fields, unsigned scalar_bytes) {
    unsigned exact = sizeof(lean_ctor_object) + sizeof(void*) * fields + scalar_bytes;
    unsigned size = (exact + 7) / 8 * 8;
    if (size > JOB_LARGEST_SPARE) return lean_alloc_ctor(tag, fields, scalar_bytes);
    lean_object* o = job_spares[size / 8].first;
    if (LEAN_LIKELY(o != 0)) {
        job_spares[size / 8].first = lean_ctor_obj_cptr(o)[0];
        job_spares[size / 8].count--;
    } else {
        o = job_alloc_fresh(size);
    }
    *o = (lean_object){.m_rc = 1, .m_cs_sz = JOB_SIZE_FIELD(size), .m_other = fields, .m_tag = tag};
    /* Lean compares padding when it shares equal objects. */
    if (size > exact) ((uint64_t*)o)[size / 8 - 1] = 0;
    return o;
}

/* Frees a constructor, but not its fields. */
JOB_INLINE void job_free_ctor(lean_object* o) {
    unsigned size = lean_small_object_size(o);
    if (LEAN_LIKELY(size % 8 == 0 && size >= 16 && size <= JOB_LARGEST_SPARE &&
                    job_spares[size / 8].count < JOB_MOST_SPARES)) {
        lean_ctor_obj_cptr(o)[0] = job_spares[size / 8].first;
        job_spares[size / 8].first = o;
        job_spares[size / 8].count++;
    } else {
        lean_free_object(o);
    }
}

/* Drops a last or a thread-shared reference. Lean's own routine takes what is too deep to recurse on. */
static void job_release(lean_object* o, unsigned depth) {
    while (o->m_rc == 1 && lean_is_ctor(o) && depth < 256) {
        lean_object* last = 0;
        for (unsigned i = 0, n = lean_ctor_num_objs(o); i < n; i++) {
            lean_object* field = lean_ctor_get(o, i);
            if (lean_is_scalar(field) || field->m_rc == 0) continue;
            if (field->m_rc > 1) { field->m_rc--; continue; }
            if (last) job_release(last, depth + 1);
            last = field;
        }
        job_free_ctor(o);
        if (!last) return;
        o = last;
    }
    lean_dec_ref(o);
}

JOB_INLINE void job_dec_ref(lean_object* o) {
    if (o->m_rc > 1) o->m_rc--;
    else if (o->m_rc != 0) job_release(o, 0);
}

JOB_INLINE void job_dec(lean_object* o) { if (!lean_is_scalar(o)) job_dec_ref(o); }

/* Frees `o` if it is not shared, leaving the fields whose bits are set in `taken` to the caller. */
JOB_INLINE bool job_take(lean_object* o, unsigned taken) {
    if (!lean_is_exclusive(o)) return false;
    unsigned count = lean_ctor_num_objs(o);
    if (count != (unsigned)__builtin_popcount(taken))
        for (unsigned i = 0; i < count; i++)
            if (i >= 32 || !(taken >> i & 1)) job_dec(lean_ctor_get(o, i));
    job_free_ctor(o);
    return true;
}

JOB_INLINE void job_del(lean_object* o) { if (!lean_is_scalar(o)) job_free_ctor(o); }

/* A shared closure that holds at most one value and lacks just these arguments is called directly. */
#define JOB_APPLY(count, parameters, ...)                                              \
    static lean_object* job_apply_##count parameters {                                 \
        typedef lean_object* (*Bare) parameters;                                       \
        if (!lean_is_scalar(f) && (f->m_rc > 1 || f->m_rc == 0)) {                     \
            unsigned held = lean_closure_num_fixed(f);                                 \
            if (held <= 1 && lean_closure_arity(f) == held + count) {                  \
                if (f->m_rc) f->m_rc--;                                                \
                if (held == 0) return ((Job##count)lean_closure_fun(f))(__VA_ARGS__);  \
                lean_inc(lean_closure_get(f, 0));                                      \
                return ((Bare)lean_closure_fun(f))(lean_closure_get(f, 0), __VA_ARGS__); \
            }                                                                          \
        }                                                                              \
        return lean_apply_##count(f, __VA_ARGS__);                                     \
    }
typedef lean_object* (*Job1)(lean_object*);
typedef lean_object* (*Job2)(lean_object*, lean_object*);
JOB_APPLY(1, (lean_object* f, lean_object* a), a)
JOB_APPLY(2, (lean_object* f, lean_object* a, lean_object* b), a, b)

#define job_box lean_box
#define JOB_BOX(name, type)                                  \
    static inline lean_object* job_box_##name(type value) {  \
        lean_object* o = job_alloc_ctor(0, 0, sizeof(type)); \
        lean_ctor_set_##name(o, 0, value);                   \
        return o;                                            \
    }
JOB_BOX(uint64, uint64_t)
JOB_BOX(usize, size_t)
JOB_BOX(float, double)
JOB_BOX(float32, float)
#define job_box_uint32 lean_box_uint32

/* An emptied constructor to reuse if `o` is not shared, and otherwise a scalar. */
static inline lean_object* job_reset(lean_object* o, unsigned fields) {
    if (!lean_is_exclusive(o)) { lean_dec_ref(o); return lean_box(0); }
    for (unsigned i = 0; i < fields; i++) {
        job_dec(lean_ctor_get(o, i));
        lean_ctor_set(o, i, lean_box(0));
    }
    return o;
}

/* A constant is evaluated on first use, as in the interpreter, so one that is `sorry` or costly
   does no harm until then. Threads that race to it compute equal values. */
#define JOB_CONSTANT(type, name, keep)                                                   \
    static type name##_stored;                                                           \
    static bool name##_ready;                                                            \
    JOB_COLD static void name##_store(void) {                                            \
        type value = name##_value();                                                     \
        keep(value);                                                                     \
        name##_stored = value;                                                           \
        __atomic_store_n(&name##_ready, true, __ATOMIC_RELEASE);                         \
    }                                                                                    \
    static inline type name(void) {                                                      \
        if (LEAN_UNLIKELY(!__atomic_load_n(&name##_ready, __ATOMIC_ACQUIRE))) name##_store(); \
        return name##_stored;                                                            \
    }
#define JOB_OBJECT_CONSTANT(type, name) JOB_CONSTANT(type, name, lean_mark_persistent)
#define JOB_SCALAR_CONSTANT(type, name) JOB_CONSTANT(type, name, (void))

char** lean_setup_args(int argc, char** argv);
void lean_initialize_runtime_module(void);
static lean_object* job_initialize(void);
static lean_object* job_entry(void);

static lean_object* job_run(int argc, char** argv) {
    lean_object* arguments = lean_box(0);
    while (--argc > 0) {
        lean_object* cell = lean_alloc_ctor(1, 2, 0);
        lean_ctor_set(cell, 0, lean_mk_string(argv[argc]));
        lean_ctor_set(cell, 1, arguments);
        arguments = cell;
    }
    return lean_apply_2(job_entry(), arguments, lean_box(0));
}

int main(int argc, char** argv) {
    argv = lean_setup_args(argc, argv);
    lean_initialize_runtime_module();
    lean_object* result = job_initialize();
    lean_io_mark_end_initialization();
    if (lean_io_result_is_ok(result)) {
        lean_init_task_manager();
        result = lean_run_main(job_run, argc, argv);
    }
    if (lean_io_result_is_ok(result)) return 0;
    lean_io_result_show_error(result);
    return 1;
}
