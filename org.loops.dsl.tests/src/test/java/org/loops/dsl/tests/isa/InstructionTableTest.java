package org.loops.dsl.tests.isa;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.google.common.collect.Streams;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TermPool;
import org.loops.dsl.tests.harness.Tools;
import org.loops.dsl.tests.machine.Listings;
import org.loops.dsl.x86.isa.InstructionSet;
import org.loops.dsl.x86.isa.InternalRows;
import org.loops.dsl.x86.isa.SseRows;

/**
 * Holds the instruction table to the processor. Each form of each row is emitted and run, and the
 * whole state afterwards must be what the row says: its results, no other register, flag or byte
 * changed, and no access wider than its port.
 */
class InstructionTableTest {
  private static final int TRIALS = Integer.getInteger("trials", 12);

  private record Trial(int function, Specimen specimen, Machine before) {}

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theProcessorDoesWhatEachRowSays(boolean intel) throws IOException {
    Random random = new Random(Boolean.hashCode(intel));
    String processor = Tools.read(Path.of("/proc/cpuinfo"));
    List<Specimen> specimens =
        Streams.concat(
                InstructionSet.all().stream(),
                SseRows.all().stream(),
                Stream.of(InternalRows.PXOR, InternalRows.VZEROUPPER))
            .filter(
                row ->
                    processor.contains(" " + row.feature().name().toLowerCase(Locale.ROOT) + " "))
            .flatMap(row -> Specimen.of(row, random).stream())
            .toList();
    List<Trial> trials = new ArrayList<>();
    for (int function = 0; function < specimens.size(); function++) {
      for (int count = 0; count < TRIALS; count++) {
        trials.add(
            new Trial(
                function,
                specimens.get(function),
                startWithoutFault(specimens.get(function), random)));
      }
    }

    byte[] answers = run(link(specimens, intel), trials);

    assertThat(specimens.size()).isGreaterThan(2000);
    assertThat(answers).hasLength(trials.size() * Machine.BYTES);
    Map<String, String> wrong = new TreeMap<>();
    for (int at = 0; at < trials.size(); at++) {
      Trial trial = trials.get(at);
      Machine actual =
          new Machine(
              BitSet.valueOf(
                  Arrays.copyOfRange(answers, at * Machine.BYTES, (at + 1) * Machine.BYTES)));
      Machine expected = trial.specimen().expected(trial.before(), actual);
      if (!actual.agreesWith(expected)) {
        wrong.computeIfAbsent(
            trial.specimen().row().name(),
            name ->
                "%s\nfrom\n%s\nexpected\n%s\nfound\n%s"
                    .formatted(trial.specimen(), trial.before(), expected, actual));
      }
    }
    assertWithMessage("%s", wrong.values().stream().findFirst().orElse(""))
        .that(wrong.keySet())
        .isEmpty();
  }

  @Test
  void commutativeRowsGiveTheSameForExchangedInputs() {
    Random random = new Random(1);
    for (Instruction row : InstructionSet.all()) {
      for (int count = 0; row.is(Instruction.Trait.COMMUTATIVE) && count < TRIALS; count++) {
        List<BigInteger> inputs =
            new ArrayList<>(
                row.inputs().stream().map(port -> new BigInteger(port.bits(), random)).toList());
        Outcome results = row.evaluate(inputs);
        Collections.swap(inputs, 0, 1);
        assertWithMessage("%s", row).that(row.evaluate(inputs)).isEqualTo(results);
      }
    }
  }

  /** The processor vouches for a meaning on constants, and the analyses read it on variables. */
  @Test
  void aRowMeansOnVariablesWhatItMeansOnConstants() {
    Random random = new Random(2);
    for (Instruction row : InstructionSet.all()) {
      TermPool pool = new TermPool();
      List<Term> variables =
          row.inputs().stream().map(port -> pool.variable("x", port.bits())).toList();
      List<Term> symbolic = terms(row.meaning().of(variables));
      for (int count = 0; count < TRIALS; count++) {
        List<Term> inputs =
            variables.stream()
                .map(each -> Term.constant(Specimen.value(each.bits(), random), each.bits()))
                .toList();
        assertWithMessage("%s on %s", row, inputs)
            .that(
                symbolic.stream()
                    .map(term -> term.substitute(each -> inputs.get(variables.indexOf(each))))
                    .toList())
            .isEqualTo(terms(row.meaning().of(inputs)));
      }
    }
  }

  private static List<Term> terms(Outcome outcome) {
    return Stream.concat(
            outcome.results().stream().flatMap(each -> Stream.of(each.value(), each.defined())),
            outcome.traps().stream().map(Outcome.Trap::condition))
        .toList();
  }

  private static Machine startWithoutFault(Specimen specimen, Random random) {
    return Stream.generate(() -> specimen.start(random))
        .filter(machine -> specimen.row().evaluate(specimen.inputs(machine)).trap().isEmpty())
        .findFirst()
        .orElseThrow();
  }

  private static Path link(List<Specimen> specimens, boolean intel) {
    List<MachineFunction> functions = new ArrayList<>();
    StringBuilder table = new StringBuilder(".data\n.globl functions\nfunctions:\n");
    for (Specimen specimen : specimens) {
      String name = "f" + functions.size();
      Block block =
          Listings.block(
              new Block.Leave(),
              specimen.instruction(Listings.SITE),
              Listings.pseudo(new Opcode.Return()));
      functions.add(Listings.function(name, block));
      table.append(".quad ").append(name).append('\n');
    }
    String text = Listings.assembly(functions, intel);
    Path assembly = Tools.write(Tools.directory().resolve("rows.s"), text + table);
    Path program = assembly.resolveSibling("rows");
    Tools.succeed(
        "gcc",
        "-Wall",
        "-Werror",
        "-Wa,--fatal-warnings",
        "-o",
        program,
        assembly,
        Tools.RESOURCES.resolve("isa/step.c"),
        Tools.RESOURCES.resolve("isa/step.s"));
    return program;
  }

  private static byte[] run(Path program, List<Trial> trials) throws IOException {
    Path requests = program.resolveSibling("requests");
    Path answers = program.resolveSibling("answers");
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(requests))) {
      for (Trial trial : trials) {
        out.write(trial.before().request(trial.function()));
      }
    }
    Tools.succeed(program, requests, answers);
    return Files.readAllBytes(answers);
  }
}
