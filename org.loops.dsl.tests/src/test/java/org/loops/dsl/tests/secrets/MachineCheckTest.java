package org.loops.dsl.tests.secrets;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.PassFailure;
import org.loops.dsl.checks.secrets.Policy;
import org.loops.dsl.driver.Driver;
import org.loops.dsl.driver.SecretsPipeline;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.SecretsRun;
import org.loops.dsl.tests.harness.Tools;
import org.loops.dsl.x86.isa.InstructionSet;
import org.loops.dsl.x86.isa.InternalRows;

/** Each test adds a faulty last pass to the compiler, and the check must object to its code. */
class MachineCheckTest {
  private static final String PROGRAM =
      """
      fn scramble(reg u64 x) -> reg u64 {
        x <<r= 5;
        return x;
      }

      #[ct="secret * public * public -> secret"]
      export fn f(reg u64 key p n) -> reg u64 {
        reg u64 x i;
        stack u64 bound;
        bound = n;
        key = scramble(key);
        n = scramble(n);
        x = [p + n];
        x = key if key < x;
        for i = 0 to bound { x += i; }
        return x;
      }
      """;

  @ParameterizedTest
  @ValueSource(strings = {"-intel", "-O0"})
  void theRealCodePasses(String flag) {
    assertThat(SecretsRun.of(PROGRAM, SecretsPipeline.Request.of(Policy.DOIT), flag).messages())
        .isEmpty();
  }

  @Test
  void aBranchOnTheConditionOfAMove() {
    UnaryOperator<MachineProgram> pass =
        after(
            "CMOVcc",
            move -> {
              Operand test =
                  move.inputs().stream()
                      .filter(Operand.Test.class::isInstance)
                      .findFirst()
                      .orElseThrow();
              return MachineInstruction.of(
                  InternalRows.JCC, List.of(), List.of(test, new Operand.Label(1)), move.site());
            });

    assertThat(objection(PROGRAM, Policy.DEFAULT, pass)).contains("test.jazz:14:3 has a branch");
  }

  @Test
  void aLoadThroughAWordThatOnlySomeCallerKeepsSecret() {
    UnaryOperator<MachineProgram> pass =
        after(
            "ROL",
            rotation -> {
              Operand word = rotation.inputs().get(0);
              return instruction(
                  "PREFETCHT0", List.of(), List.of(Operand.Memory.at(word, 0)), rotation);
            });

    assertThat(objection(PROGRAM, Policy.DEFAULT, pass)).contains("test.jazz:2:3 has an address");
    assertThat(run(PROGRAM.replace("key = scramble(key);", ""), Policy.DEFAULT, pass).messages())
        .isEmpty();
  }

  @Test
  void anInstructionOutsideTheDoitList() {
    UnaryOperator<MachineProgram> pass = exchangingAfter("ROL");

    assertThat(objection(PROGRAM, Policy.DOIT, pass)).contains("data-independent timing (XCHG_64)");
    assertThat(run(PROGRAM, Policy.DEFAULT, pass).messages()).isEmpty();
  }

  @Test
  void aSecretThatReachesABranchThroughTheStack() {
    Operand key =
        new Operand.Physical(
            Driver.TARGET.registers().stream()
                .filter(each -> each.name().equals("RDI"))
                .findFirst()
                .orElseThrow());
    UnaryOperator<MachineProgram> pass =
        after(
            "MOV",
            move ->
                move.outputs().get(0) instanceof Operand.Memory
                    ? instruction("MOV_64", move.outputs(), List.of(key), move)
                    : move);

    String inAWord = PROGRAM.replace("[p + n]", "p");
    String inAnArray = inAWord.replace("u64 bound;", "u64[1] cell;").replace("bound", "cell[0]");

    assertThat(objection(inAWord, Policy.DEFAULT, pass)).contains("test.jazz:15:3 has a branch");
    assertThat(objection(inAnArray, Policy.DEFAULT, pass))
        .contains("test.jazz:10:3 has a store to a public array");
  }

  /** With automatic spills, the loads of `key` and of `p` stand at one place of the source. */
  @Test
  void aSecretLoadBesideAPublicOne() {
    String program = "#[ct=\"secret * public -> ()\"] export fn f(reg u64 key p) { [p] = key; }";
    SecretsPipeline.Request faulty =
        new SecretsPipeline.Request(Policy.DEFAULT, Optional.of(showingEachLoad()));

    assertThat(
            assertThrows(
                PassFailure.class, () -> SecretsRun.of(program, faulty, "-auto-spill-all")))
        .hasMessageThat()
        .contains("has an address");
    assertThat(
            SecretsRun.of(program.replace("secret", "public"), faulty, "-auto-spill-all")
                .messages())
        .isEmpty();
  }

  /** The loads of a copy have the place of their statement, which also names a public array. */
  @Test
  void aSecretCellBesideAPublicOne() {
    String program =
        """
        #[ct="secret * public -> ()"]
        export fn f(reg ptr u64[2] key at) {
          stack u64[1] copy;
          copy = #copy(key[at[0]:1]);
          [at[1]] = copy[0];
        }
        """;
    assertThat(objection(program, Policy.DEFAULT, showingEachLoad()))
        .contains("test.jazz:4:3 has an address");
    assertThat(
            run(program.replace("secret", "public"), Policy.DEFAULT, showingEachLoad()).messages())
        .isEmpty();
  }

  @Test
  void anInstructionInAStatementThatShowsADeclassifiedAddress() {
    String program =
        """
        #[ct="secret * secret -> secret"]
        export fn f(reg u64 key p) -> reg u64 { () = #declassify(p); key ^= [p]; return key; }
        """;
    UnaryOperator<MachineProgram> pass = exchangingAfter("XOR");

    assertThat(objection(program, Policy.DOIT, pass)).contains("data-independent timing");
  }

  @Test
  void exchangesOfASecretAndAPublicRegisterRaiseNoAlarm() {
    String crowded = Tools.read(Tools.RESOURCES.resolve("secrets/crowded.jazz"));

    assertThat(Compiled.source(crowded).assembly()).containsMatch("(\\s+xorq\\s+%\\w+, %\\w+){3}");
    assertThat(SecretsRun.of(crowded, Policy.DOIT).messages()).isEmpty();
  }

  private static UnaryOperator<MachineProgram> exchangingAfter(String family) {
    return after(
        family,
        each -> {
          List<Operand> twice = List.of(each.inputs().get(0), each.inputs().get(0));
          return instruction("XCHG_64", twice, twice, each);
        });
  }

  private static UnaryOperator<MachineProgram> showingEachLoad() {
    return after(
        "MOV",
        move ->
            move.outputs().get(0) instanceof Operand.Physical loaded
                ? instruction("PREFETCHT0", List.of(), List.of(Operand.Memory.at(loaded, 0)), move)
                : move);
  }

  private static MachineInstruction instruction(
      String row, List<Operand> results, List<Operand> inputs, MachineInstruction beside) {
    return MachineInstruction.of(InstructionSet.get(row), results, inputs, beside.site());
  }

  /** The pass that adds an instruction after each one of a family. */
  private static UnaryOperator<MachineProgram> after(
      String family, UnaryOperator<MachineInstruction> added) {
    UnaryOperator<Block> change =
        block -> {
          List<MachineInstruction> code = new ArrayList<>();
          for (MachineInstruction each : block.instructions()) {
            code.add(each);
            if (each.opcode() instanceof Opcode.Native known
                && known.row().family().equals(family)) {
              code.add(added.apply(each));
            }
          }
          return block.with(code, block.ending());
        };
    return program ->
        program.map(
            function -> function.withBlocks(function.blocks().stream().map(change).toList()));
  }

  private static String objection(
      String program, Policy policy, UnaryOperator<MachineProgram> pass) {
    return assertThrows(PassFailure.class, () -> run(program, policy, pass)).getMessage();
  }

  private static SecretsRun run(String program, Policy policy, UnaryOperator<MachineProgram> pass) {
    return SecretsRun.of(program, new SecretsPipeline.Request(policy, Optional.of(pass)));
  }
}
