package org.loops.dsl.tests.safety;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.ir.Type;
import org.loops.dsl.tests.harness.Dice;

/**
 * Writes a program for a {@link SoundnessCheck} around one instruction, whose operands are partly
 * known.
 */
final class InstructionProgram {
  private InstructionProgram() {}

  static String of(Instruction row, Dice dice) {
    StringBuilder parameters = new StringBuilder("reg u64 p, reg u8 c");
    StringBuilder body = new StringBuilder("inline int probe;\n");
    List<String> inputs = new ArrayList<>();
    List<String> words = new ArrayList<>();
    for (Port port : row.inputs()) {
      String name = "in" + inputs.size();
      inputs.add(port.isBool() ? "c < 100" : name);
      if (!port.isBool()) {
        parameters.append(", reg u%d %s".formatted(port.bits(), name));
        body.append(narrowing(name, port.bits(), words, dice));
        words.add(name);
      }
    }
    List<String> outputs = new ArrayList<>();
    List<String> uses = new ArrayList<>();
    for (Port port : row.outputs()) {
      String name = "out" + outputs.size();
      outputs.add(name);
      body.append("reg %s %s;\n".formatted(port.isBool() ? "bool" : "u" + port.bits(), name));
      (port.isBool() ? uses : words).add(name);
    }
    body.append(
        "%s = #%s(%s);\n"
            .formatted(String.join(", ", outputs), row.name(), String.join(", ", inputs)));
    String probes =
        words.stream()
            .map(
                word ->
                    "%1$s(uint)%2$s;\n%1$s(uint)%2$s - (uint)%3$s;\n"
                        .formatted(SoundnessCheck.PROBE, word, words.get(0)))
            .collect(joining());
    body.append(
        uses.isEmpty()
            ? probes
            : "%2$sif (%1$s) {\n%2$s} else {\n%2$s}\n".formatted(dice.among(uses), probes));
    return "export fn f(%s) {\n%s}\n".formatted(parameters, body);
  }

  private static String narrowing(String name, int bits, List<String> earlier, Dice dice) {
    return switch (dice.below(6)) {
      case 0 ->
          "%s = %s;\n"
              .formatted(name, dice.toss() ? dice.below(70) : dice.value(Type.Word.of(bits)));
      case 1 -> "%s &= %d;\n".formatted(name, dice.oneOf(1, 7, 31, 255));
      case 2 ->
          "%1$s &= 15; %1$s %2$s= %3$d;\n"
              .formatted(name, dice.oneOf("+", "-"), dice.between(1, 20));
      case 3 ->
          earlier.isEmpty() ? "" : "%s = (%du)%s;\n".formatted(name, bits, dice.among(earlier));
      default -> "";
    };
  }
}
