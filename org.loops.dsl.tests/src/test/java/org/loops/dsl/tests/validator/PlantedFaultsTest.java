package org.loops.dsl.tests.validator;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.loops.dsl.Observer;
import org.loops.dsl.Options;
import org.loops.dsl.Step;
import org.loops.dsl.Validation.Verdict;
import org.loops.dsl.backend.emit.Assembly;
import org.loops.dsl.backend.frames.FramedProgram;
import org.loops.dsl.driver.Driver;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.lowering.vector.Vectorisation;
import org.loops.dsl.machine.LaidOutProgram;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Tools;
import org.loops.dsl.validator.Leg;
import org.loops.dsl.validator.Stages;
import org.loops.dsl.validator.Validator;

/** Whichever step of the compiler goes wrong, the validator notices. */
class PlantedFaultsTest {
  private static final int MARK = 4660;
  private static final String PROGRAM =
      """
      fn mix(reg u64 x p) -> reg u64 { x ^= 4660; [p] = x; x *= x; return x; }

      export fn f(reg ptr u8[4] a b, reg u64 p) -> reg ptr u8[4], reg ptr u8[4], reg u64 {
        reg u64 total = 0;
        reg u8 x;
        for x in a { total += (64u) x; total = mix(total, p); }
        b[0] = 1;
        return a, b, total;
      }

      export fn idle() {}
      """;

  /** What is done to a step's result, in each of its forms. */
  private enum Fault {
    OTHER_CONSTANT,
    LOST_STORE;

    Program in(Program tree) {
      Rewriter rewriter =
          new Rewriter() {
            @Override
            public Expr expr(Expr expr) {
              return Fault.this == OTHER_CONSTANT
                      && expr instanceof Expr.Constant number
                      && number.value().intValue() == MARK
                  ? new Expr.Constant(BigInteger.valueOf(MARK + 1), number.type())
                  : expr.map(this);
            }

            @Override
            public void statement(Statement statement, List<Statement> out) {
              if (Fault.this != LOST_STORE || !isTheStore(Optional.of(statement.site()))) {
                out.add(statement.map(this));
              }
            }
          };
      return tree.mapFunctions(function -> function.map(rewriter));
    }

    MachineProgram in(MachineProgram code) {
      UnaryOperator<Operand> change =
          each -> each.equals(new Operand.Immediate(MARK)) ? new Operand.Immediate(MARK + 1) : each;
      return withInstructions(
          code,
          each ->
              this == OTHER_CONSTANT
                  ? Stream.of(each.mapRegisters(change))
                  : Stream.of(each).filter(any -> !isTheStore(Optional.of(each.site()))));
    }

    Assembly in(Assembly text) {
      return new Assembly(
          text.lines().stream()
              .filter(line -> this != LOST_STORE || !isTheStore(line.site()))
              .map(
                  line ->
                      this == LOST_STORE
                          ? line
                          : new Assembly.Line(line.text().replace("$" + MARK, "$1"), line.site()))
              .toList());
    }

    Object in(Object form) {
      if (form instanceof Vectorisation done) {
        return new Vectorisation(in(done.program()), in(done.hinted()), done.loops(), done.wide());
      }
      if (form instanceof LaidOutProgram laidOut) {
        return laidOut.with(in(laidOut.program()));
      }
      if (form instanceof FramedProgram framed) {
        return new FramedProgram(in(framed.code()), framed.frames(), framed.target());
      }
      if (form instanceof MachineProgram code) {
        return in(code);
      }
      return form instanceof Assembly text ? in(text) : in((Program) form);
    }

    private static boolean isTheStore(Optional<Site> site) {
      return site.filter(each -> each.span().text().startsWith("[p")).isPresent();
    }
  }

  private static MachineProgram withInstructions(
      MachineProgram code,
      java.util.function.Function<MachineInstruction, Stream<MachineInstruction>> change) {
    return code.map(
        each -> each.mapCode((block, number) -> block.stream().flatMap(change).toList()));
  }

  private static Compiled revised(Path file, String step, UnaryOperator<Object> rewrite) {
    return Compiled.validated(
        file,
        List.of(),
        new Observer() {
          @Override
          @SuppressWarnings("unchecked") // Each rewrite gives the form that it takes.
          public <T> T revise(Step done, T result) {
            return done.name().equals(step) ? (T) rewrite.apply(result) : result;
          }
        });
  }

  /** The front end is trusted, and the other two hand nothing on to the assembly. */
  static Stream<Arguments> faults() {
    return Step.all().stream()
        .map(Step::name)
        .filter(name -> !Set.of("frontend", "plain-jasmin", "validation").contains(name))
        .flatMap(name -> Stream.of(Fault.values()).map(fault -> Arguments.of(name, fault)));
  }

  @Test
  void withoutAFaultTheProgramIsValidated() {
    assertThat(revised(Compiled.saved(PROGRAM), "webs", same -> same).verdicts())
        .containsExactly("f", Verdict.VALIDATED, "idle", Verdict.VALIDATED);
  }

  @ParameterizedTest
  @MethodSource("faults")
  void aFaultInAnyStepIsShownToBeABug(String step, Fault fault) {
    Compiled proved = revised(Compiled.saved(PROGRAM), step, fault::in);
    assertWithMessage("%s", proved.messages())
        .that(proved.verdicts())
        .containsExactly("f", Verdict.DIFFERS, "idle", Verdict.VALIDATED);
    assertThat(proved.result().validation().orElseThrow().showsBug()).isTrue();
    assertThat(proved.result().products()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aFaultInTheInnerLoopOfAVectorLoopIsShownToBeABug(Fault fault) {
    Path program =
        Compiled.saved(
            """
            export fn f(reg u64 p k) {
              reg u64 x n;
              #[vector] for reg u64 i = 0 to 4 {
                x = i;  n = k;  n += 4660;  n &= 3;  n += 1;
                for reg u64 t = 0 to n { x += t;  [p + 32 * t + 8 * i] = x; }
              }
            }
            """);
    Compiled proved = revised(program, "vector-loops", fault::in);
    assertWithMessage("%s", proved.messages())
        .that(proved.verdicts())
        .containsExactly("f", Verdict.DIFFERS);
  }

  @Test
  void theMessageOnABugStandsAtItsStatement() {
    Compiled proved = revised(Compiled.saved(PROGRAM), "peepholes", Fault.OTHER_CONSTANT::in);
    assertThat(proved.diagnostics().get(0).span().text()).startsWith("x ^= 4660");
    assertThat(proved.messages()).containsMatch("(?s)xorq +\\$4661.*a = hex:.*a bug in loopc");
  }

  static Stream<Arguments> signatures() {
    Map<String, UnaryOperator<Function>> changes =
        ImmutableMap.of(
            "a result is lost",
            f -> f.with(f.parameters(), f.results().subList(0, 2), f.body()),
            "the results are in another order",
            f -> f.with(f.parameters(), Lists.reverse(f.results()), f.body()),
            "a parameter is added",
            f ->
                f.with(
                    Stream.concat(
                            f.parameters().stream(),
                            Stream.of(
                                f.site()
                                    .variable("more", Type.Word.of(64), Storage.REG)
                                    .variable()))
                        .toList(),
                    f.results(),
                    f.body()),
            "it is no longer exported",
            f ->
                new Function(
                    f.name(), Function.Kind.LOCAL, f.parameters(), f.results(), f.body(), f.site()),
            "it has another name",
            f -> new Function("g", f.kind(), f.parameters(), f.results(), f.body(), f.site()));
    return changes.entrySet().stream().map(each -> Arguments.of(each.getKey(), each.getValue()));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("signatures")
  void anExportFunctionMustKeepItsSignature(String what, UnaryOperator<Function> change) {
    UnaryOperator<Function> onlyF = each -> each.name().equals("f") ? change.apply(each) : each;
    Compiled proved =
        revised(Compiled.saved(PROGRAM), "webs", tree -> ((Program) tree).mapFunctions(onlyF));
    assertWithMessage(what).that(proved.verdicts().get("f")).isNotEqualTo(Verdict.VALIDATED);
  }

  @Test
  void aCrashInAProofIsNoPass() {
    Stages whole = Driver.stages(Compiled.saved(PROGRAM), Options.builder().build()).orElseThrow();
    Program withoutCallee =
        whole.expanded().withFunctions(whole.expanded().functions().subList(1, 3));
    Stages broken =
        new Stages(
            whole.typed(),
            whole.vectorised(),
            whole.lowered(),
            withoutCallee,
            whole.laidOut(),
            whole.code(),
            1);
    Validator validator = new Validator(broken, Long.MAX_VALUE, () -> false);
    Stream.of(Leg.values()).forEach(leg -> validator.run(leg, whole.exports(), () -> {}));
    assertThat(validator.failure(whole.exports().get(0)).orElseThrow().cause())
        .isInstanceOf(NullPointerException.class);
    assertThat(validator.failure(whole.exports().get(1))).isEmpty();
  }

  /** Each function gets the body of its twin, which is what the compiler once made of it. */
  @Test
  void formerMiscompilesAreCaught() {
    Path file = Tools.RESOURCES.resolve("validator/miscompiles.jazz");
    Compiled proved = revised(file, "loop-tuning", tree -> withBodiesOfTwins((Program) tree));
    assertThat(proved.verdicts()).hasSize(6);
    proved
        .verdicts()
        .forEach(
            (name, verdict) ->
                assertWithMessage("%s\n%s", name, proved.messages())
                    .that(verdict)
                    .isEqualTo(name.equals("harmless") ? Verdict.VALIDATED : Verdict.DIFFERS));
  }

  private static Program withBodiesOfTwins(Program tree) {
    Map<String, Function> functions = tree.functionsByName();
    return tree.mapFunctions(
        each -> {
          if (!each.isExported()) {
            return each;
          }
          Map<String, Variable> parameters = Maps.uniqueIndex(each.parameters(), Variable::name);
          Rewriter own =
              new Rewriter() {
                @Override
                public Variable variable(Variable variable) {
                  return parameters.getOrDefault(variable.name(), variable);
                }
              };
          return each.withBody(own.block(functions.get(each.name() + "_was").body()));
        });
  }

  /** The allocator once lost a value on its way into a fixed register. */
  @Test
  void aMoveOfTheAllocatorThatIsLostIsCaught() {
    Path file = Tools.RESOURCES.resolve("programs/found/count_lives_on_in_cl.jazz");
    Compiled proved =
        revised(
            file,
            "allocation",
            code ->
                withInstructions(
                    (MachineProgram) code,
                    each ->
                        Stream.of(each)
                            .filter(
                                any ->
                                    each.opcode() instanceof Opcode.Native
                                        || !each.site().span().text().contains("#SHLD"))));
    assertThat(proved.verdicts()).containsExactly("f", Verdict.DIFFERS);
  }
}
