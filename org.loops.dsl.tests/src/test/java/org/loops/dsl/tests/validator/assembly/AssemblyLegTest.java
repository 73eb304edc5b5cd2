package org.loops.dsl.tests.validator.assembly;

import static com.google.common.truth.Truth.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.Options;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.driver.AssemblyOptions;
import org.loops.dsl.driver.Driver;
import org.loops.dsl.driver.Processor;
import org.loops.dsl.ir.Function;
import org.loops.dsl.machine.CodeHints;
import org.loops.dsl.machine.CodeHints.OfFunction;
import org.loops.dsl.machine.CodeHints.StackUse;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.tests.harness.Tools;
import org.loops.dsl.validator.Stages;
import org.loops.dsl.validator.assembly.AssemblyLeg;
import org.loops.dsl.validator.assembly.CompiledCode;
import org.loops.dsl.validator.execution.Unproved;
import org.loops.dsl.validator.logic.Meanings;
import org.loops.dsl.validator.logic.ProofBudget;
import org.loops.dsl.x86.isa.X86Condition;
import org.loops.dsl.x86.isa.X86Register;

/** Compiles a few programs, and then tampers with their assembly and with the hints to it. */
class AssemblyLegTest {
  private static final Stages FRAMES = compile("frames", "");
  private static final Stages FLAGS = compile("flags", "");
  private static final Stages WINDOWS = compile("frames", "windows loop");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "O0",
        "intel",
        "debug",
        "macosx",
        "macosx intel",
        "windows",
        "loop",
        "loopSCT windows",
        "unrolled"
      })
  void theCompilersOwnOutputIsProved(String options) {
    for (String program : List.of("frames", "flags", "saved")) {
      Stages stages = compile(program, options);

      assertThat(failure(stages, stages.code())).isEmpty();
    }
  }

  /** A slash is a line break. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          xorq %rax, %r8           | orq %rax, %r8                              | sum      | another value
          shrl $1, %eax            | sarl $1, %eax                              | sum      | another value
          shrl $1, %eax            | shrl $1, %eax/btsq $40, %rax               | sum      | bits above a result
          movl %r8d, %eax          | movw %r8w, %ax                             | sum      | another value
          jb .Lsum.1               | jbe .Lsum.1                                | sum      | where the source does not
          jae .Lsum.2              | ja .Lsum.2                                 | sum      | where the source does not
          jb .Lsum.1               | bsrq %rdx, %rcx/jb .Lsum.1                 | sum      | where the source does not
          shrl $1, %eax            | .Lx:/shrl $1, %eax/jb .Lx                  | sum      | has no loop
          movl %r8d, %eax          | .Lx:/jmp .Lx                               | sum      | has no loop
          incq %rdx                | incq %rdx/movq (%rdi,%rdx,8), %rcx         | sum      | may read memory
          incq %rdx                | incq %rdx/incq %rbx                        | sum      | restore `rbx`
          addq %rcx, %rax          | addq %rcx, %rax/incq %r8                   | sum      | another value
          addq %rcx, %rax          | addq %rcx, %rax/incq %rbp                  | sum      | restore `rbp`
          call .Lmix               | call .Ldeep                                | sum      | calls something
          call .Lmix               | jmp _elsewhere                             | sum      | jumps out
          call .Lmix               | notq %rax/call .Lmix                       | sum      | pass another value
          call .Lmix               | subq $4, %rsp/call .Lmix/addq $4, %rsp     | sum      | align the stack
          call .Lmix               | movq %r8, -8(%rsp)/call .Lmix              | sum      | memory
          shrl $1, %eax            | shrl $1, %eax/movq %rax, (%rsp)            | sum      | memory
          shrl $1, %eax            | shrl $1, %eax/pushq %rax                   | sum      | restore the stack pointer
          shrl $1, %eax            | shrl $1, %eax/popq %rcx/pushq %rcx         | sum      | above the return address
          shrl $1, %eax            | shrl $1, %eax/movq %rdi, %rsp              | sum      | lost track
          shrl $1, %eax            | shrl $1, %eax/rdtscp                       | sum      | make this call
          sum:/.Lsum:              | sum:/ret/.Lsum:                            | sum      | may return
          .globl sum               | nop                                        | sum      | no symbol
          .globl sum               | .globl sum/.globl mix                      | sum      | exports `mix`
          movq %rdx, 16(%rsp)      | movq %rax, 16(%rsp)                        | mix      | another value
          movq %rdx, %rax          | addq $8, %rsp/subq $8, %rsp/movq %rdx, %rax | mix     | frame is not in place
          0x0000000000000005       | 0x0000000000000006                         | mix      | with these bytes
          .p2align 3/.Ltable.0:    | .byte 0/.Ltable.0:                         | mix      | aligned to 8
          .Ltable.0(%rip)          | .Lliteral.1(%rip)                          | mix      | another value
          0x0000000000001234       | 0x0000000000001235                         | wide     | another value
          .Lliteral.1(%rip)        | .Lliteral.1+8(%rip)                        | wide     | another value
          andq $-32, %rsp          | andq $-16, %rsp                            | wide     | lost track
          movq %rax, 96(%rsp)      | movq %rax, 96(%rsp)/movb $0, 103(%rsp)     | wide     | lost track
          movq %rdi, %rbx          | movq %rdi, %rbx/movq $0, 104(%rsp)         | wide     | restore `rbx`
          movq %rdi, %rbx          | movq %rdi, %rbx/movq $0, 112(%rsp)         | wide     | memory
          vmovdqu (%rbx), %ymm0    | vmovdqa (%rbx), %ymm0                      | wide     | misaligned
          vmovdqu (%rbx), %ymm0    | vmovdqu (%rbx), %ymm0/paddq (%rbx), %xmm1  | wide     | misaligned
          vmovdqu (%rbx), %ymm0    | vmovdqu (%rbx), %ymm0/vzeroupper           | wide     | another value
          vmovdqu 64(%rsp), %ymm0  | nop                                        | wide     | another value
          movl $16, %esi           | movl $17, %esi                             | wide     | pass another value
          movl $16, %esi           | movl $16, %esi/pushq %rax                  | wide     | align the stack
          movl $16, %esi           | movl $16, %esi/movq %rax, %mm1             | wide     | MMX
          randombytes__            | other__                                    | wide     | calls something
          popq %rbx                | popq %rcx                                  | wide     | restore `rbx`
          popq %rbx                | addq $8, %rsp/subq $8, %rsp/popq %rbx      | wide     | restore `rbx`
          movl $0, (%rsp)          | movl $0, -4(%rsp)                          | deep     | frame is not in place
          movl $0, (%rsp)          | movl $0, (%rdi)                            | deep     | frame is not in place
          subq $4096, %rsp         | subq $4095, %rsp                           | deep     | has no loop
          divq %rsi                | divq %rsi/pushq %rax/divq %rdi/popq %rax   | quotient | may trap
          movq %mm0, %rdx          | emms/movq %mm0, %rdx                       | quotient | another value
          emms                     | nop                                        | quotient | MMX
          """)
  void aFaultIsRefused(String old, String changed, String function, String complaint) {
    assertRefused(FRAMES, edited(FRAMES, old, changed), function, complaint);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          subq $32, %rsp/call      | call                                       | leave the callee 32 bytes
          movl $16, %edx           | movl $16, %edx/vpxor %xmm6, %xmm6, %xmm6   | restore `xmm6`
          movl $16, %edx           | movl $16, %edx/incq %rsi                   | restore `rsi`
          movl $192, %ecx          | movl $224, %ecx                            | frame is not in place
          """)
  void aFaultUnderWindowsIsRefused(String old, String changed, String complaint) {
    assertRefused(WINDOWS, edited(WINDOWS, old, changed), "wide", complaint);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cmpq %rdx, %rax          | cmpq %rax, %rdx            | less   | another value
          cmovl                    | cmovb                      | pick   | another value
          call .Lpick              | incq %rcx/call .Lpick      | larger | pass another value
          jle .Lcount.1            | jl .Lcount.1               | count  | where the source does not
          addq $7, %rdi            | addq $6, %rdi              | nested | where the source does not
          jmp .Lcount.2            | jo .Lcount.2               | count  | two ways in
          """)
  void aFaultInTheFlagsOrTheLoopsIsRefused(
      String old, String changed, String function, String complaint) {
    assertRefused(FLAGS, edited(FLAGS, old, changed), function, complaint);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          incq %rdx                | notq %rcx/notq %rcx/addq $1, %rdx
          addq %rcx, %rax          | notq %r8/notq %r8/leaq (%rax,%rcx), %rax
          addq %rcx, %rax          | movq %rcx, %r11/addq %r11, %rax
          addq %rcx, %rax          | pushq %r8/movq %rcx, %r8/addq %r8, %rax/popq %r8
          call .Lmix               | pushq %rbx/xorl %ebx, %ebx/call .Lmix/popq %rbx
          cmpq %rsi, %rdx/jae      | cmpq %rdx, %rsi/jbe
          xorq %rax, %r8           | xorl %eax, %r8d/.Lmine:/nop # why not/
          vmovdqu %ymm0, 64(%rsp)  | vmovdqa %ymm0, 64(%rsp)
          shrl $1, %eax            | .intel_syntax noprefix/shr eax, 1/.att_syntax
          """)
  void aHarmlessEditIsAccepted(String old, String changed) {
    assertThat(failure(FRAMES, edited(FRAMES, old, changed))).isEmpty();
  }

  @Test
  void anExportAnswersForWhatItsCalleesDoNotKeep() {
    Stages stages = compile("saved", "windows");

    assertRefused(
        stages,
        edited(stages, ".Lfill:", ".Lfill:/vpxor %xmm7, %xmm7, %xmm7"),
        "until_zero",
        "restore `xmm7`");
  }

  @Test
  void aFileMayHaveBeenThroughAnEditorOfWindows() {
    String text = "\uFEFF# mine\r\n" + FRAMES.code().text().text().replace("\n", "\r\n\r\n");

    assertThat(failure(FRAMES, withText(FRAMES.code(), new SourceFile("given.s", text)))).isEmpty();
  }

  @Test
  void aWrongPlaceFailsTheProof() {
    OfFunction mix = hints(FRAMES, "mix");
    List<Operand> other = List.of(new Operand.Physical(X86Register.R9));
    List<Operand> always = List.of(new Operand.Immediate(1));
    List<Operand> below = List.of(new Operand.Test(X86Condition.B));

    assertRefused(
        FRAMES,
        withPlaces(FRAMES, "mix", Lists.reverse(mix.parameters()), mix.results()),
        "mix",
        "another value");
    assertRefused(
        FRAMES, withPlaces(FRAMES, "mix", mix.parameters(), other), "mix", "another value");
    assertRefused(
        FRAMES, withPlaces(FRAMES, "mix", mix.parameters(), List.of()), "mix", "no place");
    assertRefused(FLAGS, withPlaces(FLAGS, "never", List.of(), always), "never", "another value");
    assertRefused(
        FLAGS,
        withPlaces(FLAGS, "less", hints(FLAGS, "less").parameters(), below),
        "less",
        "another value");
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          mix,  32,    1,  8,  0,     32,    mix,  outside its own stack
          mix,  48,    1,  8,  0,     32,    mix,  frame is not in place
          mix,  40,    1,  4,  0,     32,    mix,  misaligned
          mix,  40,    1,  0,  0,     32,    mix,  no place
          mix,  40,    1,  32, 0,     32,    sum,  align the stack
          mix,  40,    1,  8,  4096,  32,    mix,  frame is not in place
          wide, 120,   1,  32, 0,     200,   wide, misaligned
          wide, 120,   48, 32, 0,     200,   wide, no place
          deep, 32776, 1,  8,  28680, 1,     deep, has no loop
          """)
  void aWrongFrameFailsTheProof(
      String name,
      long distance,
      int rounding,
      int alignment,
      long probed,
      long depth,
      String function,
      String complaint) {
    OfFunction old = hints(FRAMES, name);
    StackUse stack = new StackUse(distance, rounding, alignment, probed, depth);
    OfFunction wrong =
        new OfFunction(
            old.label(), old.parameters(), old.results(), stack, old.loops(), old.rotated());

    assertRefused(FRAMES, with(FRAMES, name, wrong), function, complaint);
  }

  @Test
  void aWrongLoopFailsTheProof() {
    Map<CodeHints.Edge, Integer> loops = hints(FLAGS, "nested").loops();

    assertRefused(FLAGS, withLoops("nested", Map.of()), "nested", "has no loop");
    assertRefused(FLAGS, rotated("count", Set.of(0)), "count", "where the source does not");
    assertRefused(
        FLAGS,
        withLoops("nested", Maps.transformValues(loops, number -> 1 - number)),
        "nested",
        "where the source does not");
    assertRefused(
        FLAGS,
        withLoops("once", Maps.transformValues(hints(FLAGS, "once").loops(), number -> 0)),
        "once",
        "where the source does not");
    assertRefused(
        FLAGS,
        withLoops("nested", Maps.transformValues(loops, number -> 7)),
        "nested",
        "where the source does not");
  }

  @Test
  void aWrongLabelFailsTheProof() {
    CodeHints all = FRAMES.code().hints();
    OfFunction mix = hints(FRAMES, "mix");
    OfFunction moved =
        new OfFunction(
            ".Lquotient", mix.parameters(), mix.results(), mix.stack(), mix.loops(), mix.rotated());
    CodeHints otherData =
        new CodeHints(
            all.functions(), Maps.transformValues(all.dataLabels(), label -> ".Lliteral.1"));

    assertRefused(FRAMES, with(FRAMES, "mix", moved), "mix", "another value");
    assertRefused(FRAMES, withHints(FRAMES.code(), otherData), "mix", "with these bytes");
    assertRefused(FRAMES, without("mix"), "sum", "calls something");
    assertRefused(FRAMES, without("sum"), "sum", "no code");
  }

  private static Stages compile(String program, String words) {
    List<String> given = Splitter.on(' ').splitToList(words);
    AssemblyOptions file =
        new AssemblyOptions(
            Processor.X86_64,
            given.contains("intel"),
            given.contains("macosx") ? "macosx" : "linux",
            given.contains("windows") ? "windows" : "linux",
            given.contains("debug"),
            given.stream().filter(AssemblyOptions.STACK_ZERO::contains).findFirst(),
            OptionalInt.empty(),
            false,
            Optional.empty(),
            "",
            false);
    Options options = Options.builder().optimise(!given.contains("O0")).target(file).build();
    return Driver.stages(
            Tools.RESOURCES.resolve("validator/assembly/" + program + ".jazz"), options)
        .orElseThrow();
  }

  static CompiledCode edited(Stages stages, String old, String changed) {
    String text =
        stages
            .code()
            .text()
            .text()
            .replaceAll("\t\\.cfi_(?!...(rt)?proc).*\n", "")
            .replace("\n\t", "\n")
            .replace('\t', ' ');
    String wanted = old.replace('/', '\n');
    assertThat(text).contains(wanted);
    String result =
        text.replaceFirst(
            Pattern.quote(wanted), Matcher.quoteReplacement(changed.replace('/', '\n')));
    return withText(stages.code(), new SourceFile("given.s", result));
  }

  static OfFunction hints(Stages stages, String name) {
    return stages.code().hints().functions().get(name);
  }

  static CompiledCode withPlaces(
      Stages stages, String name, List<Operand> parameters, List<Operand> results) {
    OfFunction old = hints(stages, name);
    return with(
        stages,
        name,
        new OfFunction(old.label(), parameters, results, old.stack(), old.loops(), old.rotated()));
  }

  private static CompiledCode rotated(String name, Set<Integer> loops) {
    OfFunction old = hints(FLAGS, name);
    return with(
        FLAGS,
        name,
        new OfFunction(
            old.label(), old.parameters(), old.results(), old.stack(), old.loops(), loops));
  }

  private static CompiledCode withLoops(String name, Map<CodeHints.Edge, Integer> loops) {
    OfFunction old = hints(FLAGS, name);
    return with(
        FLAGS,
        name,
        new OfFunction(
            old.label(), old.parameters(), old.results(), old.stack(), loops, old.rotated()));
  }

  private static CompiledCode with(Stages stages, String name, OfFunction hints) {
    CodeHints all = stages.code().hints();
    Map<String, OfFunction> functions = new HashMap<>(all.functions());
    functions.put(name, hints);
    return withHints(stages.code(), new CodeHints(functions, all.dataLabels()));
  }

  private static CompiledCode without(String name) {
    CodeHints all = FRAMES.code().hints();
    return withHints(
        FRAMES.code(),
        new CodeHints(
            Maps.filterKeys(all.functions(), each -> !each.equals(name)), all.dataLabels()));
  }

  static void assertRefused(Stages stages, CompiledCode code, String function, String complaint) {
    String failure = failure(stages, code);

    assertThat(failure).startsWith(function + " ");
    assertThat(failure).contains(complaint);
  }

  /** The first function that is not proved and why, or nothing. */
  static String failure(Stages stages, CompiledCode code) {
    AssemblyLeg leg = new AssemblyLeg(stages.laidOut(), code, new Meanings());
    for (Function function : stages.laidOut().program().functions()) {
      try {
        leg.prove(function.name(), new ProofBudget(30_000_000));
      } catch (Unproved why) {
        return function.name() + " " + why.getMessage();
      }
    }
    return "";
  }

  private static CompiledCode withText(CompiledCode code, SourceFile text) {
    return code.with(text, code.reader());
  }

  private static CompiledCode withHints(CompiledCode code, CodeHints hints) {
    return new CompiledCode(
        code.text(), code.reader(), code.target(), code.convention(), code.promises(), hints);
  }
}
