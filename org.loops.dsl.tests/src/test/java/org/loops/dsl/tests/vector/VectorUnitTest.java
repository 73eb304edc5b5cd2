package org.loops.dsl.tests.vector;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.loops.dsl.arch.Form;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Resolution;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.driver.VectorPass;
import org.loops.dsl.ir.Program;
import org.loops.dsl.lowering.vector.Vectorisation;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Interpreted;
import org.loops.dsl.tests.harness.Library;
import org.loops.dsl.x86.isa.InstructionSet;
import org.loops.dsl.x86.isa.X86;

/** The vectoriser knows a processor only by its table of instructions and its vector unit. */
class VectorUnitTest {
  private static final int LENGTH = 32;

  /** It tries each scalar row, so a new one is tested as soon as its term has a vector form. */
  @Test
  void anIntrinsicKeepsItsMeaningInLanes() {
    List<Instruction> rows =
        InstructionSet.all().stream()
            .filter(
                row ->
                    Stream.concat(row.inputs().stream(), row.outputs().stream())
                        .allMatch(port -> port.bits() <= Long.SIZE))
            .filter(row -> X86.TARGET.resolve(row.name()) instanceof Resolution.Found)
            .filter(row -> row.outputs().stream().anyMatch(port -> !port.isBool()))
            .toList();
    Compiled all = Compiled.source(source(rows));
    List<Instruction> taken =
        rows.stream().filter(row -> all.result().compiled().contains("f" + row.name())).toList();
    Compiled vector = Compiled.source(source(taken));
    Interpreted plain = new Interpreted(vector.result().source().program());
    byte[] bytes = new byte[3 * 8 * LENGTH];
    new Random(0).nextBytes(bytes);
    List<Argument> arguments = List.of(Argument.of(new byte[bytes.length]), Argument.of(bytes));
    try (Library library = vector.link()) {
      for (Instruction row : taken) {
        String name = "f" + row.name();
        assertWithMessage(name)
            .that(library.call(name, arguments, Library.Placement.BEFORE_GAP))
            .isEqualTo(plain.call(name, arguments));
      }
    }
    List<String> names = taken.stream().map(Instruction::name).toList();

    assertThat(names)
        .containsAtLeast("ANDN_64", "BSWAP_32", "ROL_8", "ADC_64", "MULX_32", "SHLD_32", "BTS_16");
    assertThat(names).containsNoneOf("POPCNT_64", "DIV_32", "MULX_64", "SHLD_16", "RDRAND_64");
  }

  private static String source(List<Instruction> rows) {
    return rows.stream().map(VectorUnitTest::loop).collect(joining());
  }

  private static String loop(Instruction row) {
    StringBuilder body = new StringBuilder();
    List<String> inputs = new ArrayList<>();
    for (Port port : row.inputs()) {
      int bits = port.isBool() ? 8 : port.bits();
      String name = "x" + inputs.size();
      body.append("reg u%d %s = %s;".formatted(bits, name, cell("a", bits, inputs.size())));
      inputs.add(port.isBool() ? name + " < 100" : isImmediate(row, port) ? "5" : name);
    }
    StringBuilder stores = new StringBuilder();
    List<String> targets = new ArrayList<>();
    int words = 0;
    for (Port port : row.outputs()) {
      targets.add(port.isBool() ? "_" : "y" + words);
      if (!port.isBool()) {
        body.append("reg u%d y%d;".formatted(port.bits(), words));
        stores.append("%s = y%d;".formatted(cell("r", port.bits(), words), words++));
      }
    }
    return """
        export fn f%1$s(reg ptr u8[%2$d] r a) -> reg ptr u8[%2$d] {
          #[vector] for reg u64 i = 0 to %3$d { %4$s %5$s = #%1$s(%6$s); %7$s }
          return r;
        }
        """
        .formatted(
            row.name(),
            3 * 8 * LENGTH,
            LENGTH,
            body,
            String.join(", ", targets),
            String.join(", ", inputs),
            stores);
  }

  private static String cell(String array, int bits, int operand) {
    return "%s[:u%d %d + (uint)i]".formatted(array, bits, operand * LENGTH * 64 / bits);
  }

  private static boolean isImmediate(Instruction row, Port port) {
    return port instanceof Port.Explicit operand
        && row.forms().get(0).operands().get(operand.position()).stream()
            .allMatch(Form.Kind::isImmediate);
  }

  @Test
  void aTargetWithoutVectorsRefusesTheAnnotation() {
    Program typed =
        Compiled.source(source(List.of(InstructionSet.get("NOT_8")))).result().source().program();

    Reporter reporter = new Reporter();

    Vectorisation.of(typed, VectorPass.INLINING, X86.TARGET, Optional.empty(), reporter);

    assertThat(reporter.diagnostics().stream().map(Diagnostic::message).toList())
        .containsExactly("this target has no vector instructions");
  }
}
