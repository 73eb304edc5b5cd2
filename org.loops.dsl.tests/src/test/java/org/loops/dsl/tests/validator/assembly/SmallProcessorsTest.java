package org.loops.dsl.tests.validator.assembly;

import static com.google.common.truth.Truth.assertThat;
import static org.loops.dsl.tests.validator.assembly.AssemblyLegTest.assertRefused;
import static org.loops.dsl.tests.validator.assembly.AssemblyLegTest.edited;
import static org.loops.dsl.tests.validator.assembly.AssemblyLegTest.failure;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.loops.dsl.driver.Driver;
import org.loops.dsl.ide.cli.Flags;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Tools;
import org.loops.dsl.validator.Stages;

/** Tampers with the assembly of the 32-bit processors. In an edit, a slash is a line break. */
class SmallProcessorsTest {
  private static final Path PROGRAM = Tools.RESOURCES.resolve("validator/assembly/words.jazz");
  private static final Map<String, Stages> COMPILED = new ConcurrentHashMap<>();

  @ParameterizedTest
  @MethodSource("org.loops.dsl.tests.harness.Emulator#targets")
  void theCompilersOwnOutputIsProved(String arch) {
    for (String flags : List.of("", " -O0 -g", " -stack-zero loop -zero-registers")) {
      Stages stages = compile(arch + flags);
      assertThat(failure(stages, stages.code())).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          lw ra, 12(sp)      | nop                                 | mix   | return to its caller
          lw ra, 12(sp)      | lw ra, 8(sp)                        | mix   | return to its caller
          sw ra, 12(sp)      | sh ra, 12(sp)                       | mix   | return to its caller
          sw ra, 12(sp)/call .Lless | call .Lless/sw ra, 12(sp)    | mix   | return to its caller
          .Lless:            | .Lless:/addi ra, ra, 4              | less  | return to its caller
          sw ra, 12(sp)      | sw ra, 8(sp)                        | mix   | return to its caller
          sw ra, 12(sp)      | sw ra, 12(sp)/sw ra, 16(sp)         | mix   | memory
          sw ra, 12(sp)      | sw ra, 12(sp)/sw ra, -4(sp)         | mix   | memory
          sw ra, 12(sp)      | sw ra, 12(sp)/sw ra, 2(sp)          | mix   | misaligned
          addi sp, sp, 16    | addi sp, sp, 12                     | mix   | restore the stack pointer
          call .Lless        | call .Lmix                          | mix   | calls something
          slt                | sltu                                | less  | another value
          , 100              | , 101                               | mix   | another value
          0x00000005         | 0x00000006                          | mix   | with these bytes
          .Ltable.0          | .Ltable.0+4                         | mix   | another value
          bltu               | bgeu                                | sum   | where the source does not
          bltu               | blt                                 | sum   | where the source does not
          bgeu               | bge                                 | sum   | where the source does not
          .Lless:            | .Lless:/li s3, 0                    | sum   | restore `s3`
          srli               | srai                                | sum   | bits above a result
          lh                 | lhu                                 | widen | another value
          , 255              | , -1                                | widen | another value
          divu               | div                                 | widen | another value
          lbu t1, 1(a0)      | lhu t1, 0(a0)/srli t1, t1, 8        | half  | misaligned
          li a1, 30000       | li a1, 30001                        | deep  | pass another value
          li a1, 30000       | li a1, 30000/addi sp, sp, -8        | deep  | align the stack
          li t0, -4096       | li t0, -4092                        | deep  | has no loop
          li ra, -30016      | li ra, -30000                       | deep  | frame is not in place
          li ra, 30016       | li ra, 30000                        | deep  | restore the stack pointer
          """)
  void aFaultOnRiscvIsRefused(String old, String changed, String function, String complaint) {
    Stages stages = compile("riscv");
    assertRefused(stages, edited(stages, old, changed), function, complaint);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          pop {pc}     | add sp, sp, #4/bx lr                  | mix   | return to its caller
          push {lr}    | push {r0}                             | mix   | return to its caller
          push {lr}    | push {lr}/strb r0, [sp, #1]           | mix   | return to its caller
          pop {pc}     | push {r0}/pop {pc}                    | mix   | restore the stack pointer
          pop {pc}     | pop {r3, pc}                          | mix   | above the return address
          push {lr}    | push {lr}/sub sp, sp, #2/add sp, sp, #2 | mix | misalign the stack pointer
          push {lr}    | push {lr}/strd r0, r1, [sp]           | mix   | memory
          it lt; addlt | it le; addle                          | mix   | another value
          it lt; addlt | add                                   | mix   | another value
          it lt; addlt | movs r3, #0/it lt; addlt              | mix   | another value
          lsl #2       | lsl #1                                | mix   | another value
          #100         | #101                                  | mix   | another value
          bcc          | bls                                   | sum   | where the source does not
          bcc          | tst r0, r0/bcc                        | sum   | where the source does not
          .Lless:      | .Lless:/mov r11, #0                   | sum   | restore `r11`
          uxth         | sxth                                  | sum   | bits above a result
          ldrsh        | ldrh                                  | widen | another value
          uxtb         | sxtb                                  | widen | another value
          udiv         | sdiv                                  | widen | another value
          .Lbig:       | .Lbig:/ldrd r2, r3, [r0]              | big   | misaligned
          0x12345678   | 0x12345679                            | big   | another value
          #30000       | #30000/push {r0}                      | deep  | align the stack
          """)
  void aFaultOnTheCortexIsRefused(String old, String changed, String function, String complaint) {
    Stages stages = compile("arm-m4");
    assertRefused(stages, edited(stages, old, changed), function, complaint);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          arm-m4 | pop {pc}     | ldr lr, [sp]/add sp, sp, #4/bx lr
          arm-m4 | bl .Lless    | bl .Lless/push {r0, r1}/ldm sp, {r1, r3}/pop {r0, r1}
          arm-m4 | .Lhalf:      | .Lhalf:/ldrh r3, [r0]
          riscv | .Lbig:        | .Lbig:/lhu t6, 4(a0)
          riscv | lw ra, 12(sp) | lw t6, 12(sp)/mv x1, t6
          riscv | li a1, 30000  | li a1, 0x7000/addi a1, a1, 1328 # in two steps
          """)
  void aHarmlessEditIsAccepted(String arch, String old, String changed) {
    Stages stages = compile(arch);
    assertThat(failure(stages, edited(stages, old, changed))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          arm-m4 | ldrsh        | ldrh         | the compiled code returns 0x
          arm-m4 | push {lr}    | push {r0}    | returns to a wrong address
          riscv | lh            | lhu          | the compiled code returns 0x
          riscv | bltu          | bgeu         | `sum` differs from its source
          riscv | lw ra, 12(sp) | lw ra, 8(sp) | returns to a wrong address
          """)
  void aRunShowsTheDifference(String arch, String old, String changed, String message) {
    String text = edited(compile(arch), old, changed).text().text();
    assertThat(Compiled.file(PROGRAM, "-arch", arch).validating(text).messages()).contains(message);
  }

  private static Stages compile(String flags) {
    return COMPILED.computeIfAbsent(
        flags,
        key ->
            Driver.stages(
                    PROGRAM, Flags.parse(List.of(("-arch " + key).split(" "))).options(Map.of()))
                .orElseThrow());
  }
}
