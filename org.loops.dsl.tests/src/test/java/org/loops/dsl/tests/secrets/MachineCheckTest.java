package org.loops.dsl.tests.secrets;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.Options;
import org.loops.dsl.arch.Abi;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Target;
import org.loops.dsl.arm.isa.ArmCondition;
import org.loops.dsl.arm.isa.ArmOperation;
import org.loops.dsl.arm.isa.Transfer;
import org.loops.dsl.checks.secrets.Policy;
import org.loops.dsl.checks.secrets.SecretFlows;
import org.loops.dsl.checks.secrets.SecretsCheck;
import org.loops.dsl.checks.secrets.code.MachineCheck;
import org.loops.dsl.driver.Processor;
import org.loops.dsl.driver.SecretsPipeline;
import org.loops.dsl.ide.cli.Flags;
import org.loops.dsl.ir.Program;
import org.loops.dsl.lowering.LoopTuning;
import org.loops.dsl.lowering.Lowering;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.spills.AutomaticSpills;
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

    assertThat(leak(PROGRAM, Policy.DEFAULT, pass)).contains("test.jazz:14:3 has a branch");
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

    assertThat(leak(PROGRAM, Policy.DEFAULT, pass)).contains("test.jazz:2:3 has an address");
    check(PROGRAM.replace("key = scramble(key);", ""), Policy.DEFAULT, pass);
  }

  @Test
  void anInstructionOutsideTheDoitList() {
    UnaryOperator<MachineProgram> pass = exchangingAfter("ROL");

    assertThat(leak(PROGRAM, Policy.DOIT, pass)).contains("data-independent timing (XCHG_64)");
    check(PROGRAM, Policy.DEFAULT, pass);
  }

  @Test
  void aSecretThatReachesABranchThroughTheStack() {
    Operand key = register("RDI");
    UnaryOperator<MachineProgram> pass =
        after(
            "MOV",
            move ->
                move.outputs().get(0) instanceof Operand.Memory
                    ? instruction("MOV_64", move.outputs(), List.of(key), move)
                    : move);

    String inAWord = PROGRAM.replace("[p + n]", "p");
    String inAnArray = inAWord.replace("u64 bound;", "u64[1] cell;").replace("bound", "cell[0]");

    assertThat(leak(inAWord, Policy.DEFAULT, pass)).contains("test.jazz:15:3 has a branch");
    assertThat(leak(inAnArray, Policy.DEFAULT, pass))
        .contains("test.jazz:10:3 has a store to a public array");
  }

  /** With automatic spills, the loads of `key` and of `p` stand at one place of the source. */
  @Test
  void aSecretLoadBesideAPublicOne() {
    String program = "#[ct=\"secret * public -> ()\"] export fn f(reg u64 key p) { [p] = key; }";
    assertThat(leak(program, Policy.DEFAULT, showingEachLoad(), "-auto-spill-all"))
        .contains("has an address");
    check(
        program.replace("secret", "public"), Policy.DEFAULT, showingEachLoad(), "-auto-spill-all");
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
    assertThat(leak(program, Policy.DEFAULT, showingEachLoad()))
        .contains("test.jazz:4:3 has an address");
    check(program.replace("secret", "public"), Policy.DEFAULT, showingEachLoad());
  }

  @Test
  void anInstructionInAStatementThatShowsADeclassifiedAddress() {
    String program =
        """
        #[ct="secret * secret -> secret"]
        export fn f(reg u64 key p) -> reg u64 { () = #declassify(p); key ^= [p]; return key; }
        """;
    UnaryOperator<MachineProgram> pass = exchangingAfter("XOR");

    assertThat(leak(program, Policy.DOIT, pass)).contains("data-independent timing");
  }

  @Test
  void exchangesOfASecretAndAPublicRegisterRaiseNoAlarm() {
    String crowded = Tools.read(Tools.RESOURCES.resolve("secrets/crowded.jazz"));

    assertThat(Compiled.source(crowded).assembly()).containsMatch("(\\s+xorq\\s+%\\w+, %\\w+){3}");
    assertThat(SecretsRun.of(crowded, Policy.DOIT).messages()).isEmpty();
  }

  /** Each scrambles a copy of the key in RAX, with `n` in RDX, and then uses RAX as an address. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          XOR_64 a a a                                                              | false
          SUB_32 a a a                                                              | false
          AND_64 a a a                                                              | true
          XOR_64 a a d; XOR_64 d d a; XOR_64 a a d                                  | false
          XOR_64 a a d; XOR_64 d d a; ADD_64 a a d                                  | true
          XOR_64 a a d; XOR_32 d d a; XOR_64 a a d                                  | true
          LEA_64 a 0; NOT_64 d d; LEA_64 d 1; NOT_64 a a; LEA_64 a 0; NOT_64 a a    | false
          LEA_32 a 0; NOT_32 d d; LEA_32 d 1; NOT_32 a a; LEA_32 a 0; NOT_32 a a    | false
          LEA_64 a 0; NOT_64 a a; LEA_64 d 1; NOT_64 a a; LEA_64 a 0; NOT_64 a a    | true
          """)
  void theTermsSayWhatDependsOnASecret(String listing, boolean leaks) {
    String program =
        "#[ct=\"secret * public * public -> ()\"] export fn f(reg u64 key p n) { [p] = key; }";
    Operand a = register("RAX");
    Operand d = register("RDX");
    List<String> lines = new ArrayList<>(List.of("MOV_64 a key"));
    lines.addAll(Splitter.on("; ").splitToList(listing));
    Map<String, Operand> names =
        Map.of(
            "a",
            a,
            "d",
            d,
            "key",
            register("RDI"),
            "0",
            new Operand.Memory(Optional.of(a), Optional.of(d), 1, 0, Optional.empty()),
            "1",
            new Operand.Memory(Optional.of(a), Optional.of(d), 1, 1, Optional.empty()));
    UnaryOperator<MachineProgram> pass =
        expanding(
            "MOV",
            store -> {
              List<MachineInstruction> code = new ArrayList<>();
              for (String line : lines) {
                List<String> words = Splitter.on(' ').splitToList(line);
                List<Operand> operands = words.stream().skip(1).map(names::get).toList();
                code.add(
                    instruction(
                        words.get(0),
                        operands.subList(0, 1),
                        operands.subList(1, operands.size()),
                        store));
              }
              code.add(
                  instruction("PREFETCHT0", List.of(), List.of(Operand.Memory.at(a, 0)), store));
              return code;
            });
    if (leaks) {
      assertThat(leak(program, Policy.DEFAULT, pass)).contains("has an address");
    } else {
      check(program, Policy.DEFAULT, pass);
    }
  }

  /** Some of these words lie beyond the reach of a displacement, and only those get the key. */
  @ParameterizedTest
  @CsvSource({"riscv, STORE, A0", "arm-m4, STR, R0"})
  void aSecretThatReachesABranchThroughAFarWord(String arch, String store, String key) {
    Function<String, String> forEachWord =
        text -> IntStream.range(0, 1030).mapToObj(text::formatted).collect(Collectors.joining());
    String program =
        """
        #[ct="secret * public -> secret"]
        export fn f(reg u32 key n) -> reg u32 { %s %s if (n == 0) { key += 1; } return key; }
        """
            .formatted(forEachWord.apply("stack u32 w%d = n;"), forEachWord.apply("n ^= w%d;"));
    Optional<Operand> top = Optional.of(register(arch, "SP"));
    List<Operand> secret = List.of(register(arch, key));
    UnaryOperator<MachineProgram> pass =
        after(
            store,
            each ->
                ((Operand.Memory) each.outputs().get(0)).base().equals(top)
                    ? each
                    : each.with(each.outputs(), secret));
    check(program, Policy.DOIT, UnaryOperator.identity(), "-arch=" + arch);
    assertThat(leak(program, Policy.DEFAULT, pass, "-arch=" + arch)).contains("has a branch");
  }

  @Test
  void aLoadThatASecretConditionSkips() {
    String program =
        """
        #[ct="public * secret -> secret"]
        export fn f(reg u32 p key) -> reg u32 { key = p if key < 7; return key; }
        """;
    Instruction load = ArmOperation.LDR.plain().conditional().row();
    Operand.Memory word = Operand.Memory.at(register("arm-m4", "SP"), 0);
    UnaryOperator<MachineProgram> pass =
        after(
            "CMP",
            each -> {
              Operand spare = register("arm-m4", "R12");
              List<Operand> inputs = List.of(word, new Operand.Test(ArmCondition.CC), spare);
              return MachineInstruction.of(load, List.of(spare), inputs, each.site());
            });
    assertThat(leak(program, Policy.DEFAULT, pass, "-arch=arm-m4")).contains("has an address");
  }

  @Test
  void aRegisterThatIsPoppedWithTheStackPointer() {
    String program = "#[ct=\"secret * public -> ()\"] export fn f(reg u32 key p) { [p] = key; }";
    Operand top = register("arm-m4", "SP");
    Operand spare = register("arm-m4", "R12");
    UnaryOperator<MachineProgram> pass =
        expanding(
            "STR",
            each ->
                List.of(
                    Transfer.PUSH.of(each.inputs(), top, -4, each.site()),
                    Transfer.POP.of(List.of(spare), top, 0, each.site()),
                    each.with(List.of(Operand.Memory.at(spare, 0)), each.inputs())));
    assertThat(leak(program, Policy.DEFAULT, pass, "-arch=arm-m4")).contains("has an address");
  }

  private static Operand register(String name) {
    return register("x86-64", name);
  }

  private static Operand register(String arch, String name) {
    return new Operand.Physical(
        options("-arch=" + arch).target().processor().target().registers().stream()
            .filter(each -> each.name().equals(name))
            .findFirst()
            .orElseThrow());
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
    return expanding(family, each -> List.of(added.apply(each)));
  }

  private static UnaryOperator<MachineProgram> expanding(
      String family, Function<MachineInstruction, List<MachineInstruction>> added) {
    UnaryOperator<Block> change =
        block -> {
          List<MachineInstruction> code = new ArrayList<>();
          for (MachineInstruction each : block.instructions()) {
            code.add(each);
            if (each.opcode() instanceof Opcode.Native known
                && known.row().family().equals(family)) {
              code.addAll(added.apply(each));
            }
          }
          return block.with(code, block.ending());
        };
    return program ->
        program.map(
            function -> function.withBlocks(function.blocks().stream().map(change).toList()));
  }

  private static String leak(
      String program, Policy policy, UnaryOperator<MachineProgram> pass, String... flags) {
    return assertThrows(IllegalStateException.class, () -> check(program, policy, pass, flags))
        .getMessage();
  }

  private static Options options(String... flags) {
    return Flags.parse(List.of(flags)).options(Map.of());
  }

  /** It throws if the check finds a leak in the code of {@code f} as the pass has left it. */
  private static void check(
      String program, Policy policy, UnaryOperator<MachineProgram> pass, String... flags) {
    Options options = options(flags);
    SecretsRun run = SecretsRun.of(program, SecretsPipeline.Request.of(policy), flags);
    assertThat(run.messages()).isEmpty();
    Target target = run.program().target();
    Abi convention = Iterables.get(Processor.of(target).backEnd().conventions().values(), 0);
    Program lowered = LoopTuning.tune(Lowering.lower(run.program(), target));
    Program spilled =
        List.of(flags).contains("-auto-spill-all") ? AutomaticSpills.ofAll(lowered) : lowered;
    SecretFlows declared = SecretsCheck.check(spilled, policy, target).flows();
    MachineProgram code = pass.apply(SecretsPipeline.Build.of(run.program(), options).code());
    new MachineCheck(code, target, convention, policy.doit())
        .confirm(SecretsCheck.follow(spilled, policy.doit(), target).entry("f", declared));
  }
}
