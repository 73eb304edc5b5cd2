package org.loops.dsl.tests.validator.vector;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.loops.dsl.Options;
import org.loops.dsl.driver.Driver;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.analysis.Checkpoint;
import org.loops.dsl.ir.analysis.Checkpoint.Stretch;
import org.loops.dsl.ir.analysis.Checkpoint.Trait;
import org.loops.dsl.tests.harness.Tools;
import org.loops.dsl.validator.Legs;
import org.loops.dsl.validator.Stages;
import org.loops.dsl.validator.execution.Unproved;
import org.loops.dsl.validator.logic.ProofBudget;

/** Right vector code is proved, and wrong code or a wrong hint is refused. */
class VectorLegTest {
  private static final Path PROGRAM = Tools.RESOURCES.resolve("validator/vector/loops.jazz");
  private static final Pattern FAULT = Pattern.compile("// fault: (.*) => (.*)");
  private static final Pattern FUNCTION = Pattern.compile("export fn (\\w+).*");
  private static final long STEPS = 100_000_000;

  private final Stages stages = Driver.stages(PROGRAM, Options.builder().build()).orElseThrow();

  @TestFactory
  Stream<DynamicTest> eachLoopIsProved() {
    return stages.exports().stream()
        .map(
            each ->
                dynamicTest(
                    each.name(), () -> prove(stages.typed(), stages.vectorised(), each.name())));
  }

  @TestFactory
  List<DynamicTest> eachFaultIsRefused() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    List<Matcher> faults = new ArrayList<>();
    for (String line : Files.readAllLines(PROGRAM)) {
      Matcher fault = FAULT.matcher(line);
      Matcher function = FUNCTION.matcher(line);
      if (fault.matches()) {
        faults.add(fault);
      } else if (function.matches()) {
        String name = function.group(1);
        faults.forEach(
            each ->
                tests.add(
                    dynamicTest(
                        name + ": " + each.group(1),
                        () -> refuse(name, each.group(1), each.group(2)))));
        faults.clear();
      }
    }
    assertThat(tests).isNotEmpty();
    return tests;
  }

  @TestFactory
  Stream<DynamicTest> noHintIsBelieved() {
    return Stream.of(
        lie(
            "sum",
            "a block does less",
            "another value",
            at -> at.withDone(at.done() / 2, at.hits())),
        lie(
            "sum",
            "a block does more",
            "may do iterations",
            at -> at.withDone(2 * at.done(), at.hits())),
        lie(
            "sum",
            "more iterations remain",
            "may do iterations",
            at ->
                new Stretch(
                    at.from(), at.done(), 64, at.left(), at.spare(), at.traits(), at.hits())),
        lie(
            "sum",
            "a sum may repeat",
            "another iteration",
            at ->
                new Stretch(
                        Expr.word(0, Type.Word.U64),
                        at.done(),
                        at.sure(),
                        at.left(),
                        at.spare(),
                        at.traits(),
                        at.hits())
                    .with(Trait.GOES_BACK, true)),
        lie(
            "shift",
            "much is left",
            "lose count",
            at -> at.withLeft(Expr.word(1000, Type.Word.U64), at.spare())));
  }

  private DynamicTest lie(
      String function, String name, String reason, UnaryOperator<Stretch> change) {
    Rewriter liar =
        new Rewriter() {
          @Override
          public void statement(Statement statement, List<Statement> out) {
            out.add(
                Checkpoint.of(statement)
                    .map(
                        hint ->
                            new Checkpoint(
                                    hint.loop(),
                                    change.apply(hint.stretch()),
                                    hint.facts(),
                                    hint.view(),
                                    hint.carried())
                                .toStatement())
                    .orElseGet(() -> statement.map(this)));
          }
        };
    Program target = stages.vectorised().mapFunctions(each -> each.map(liar));
    return dynamicTest(name, () -> assertRefused(stages.typed(), target, function, reason));
  }

  private void refuse(String function, String fault, String reason) {
    Program target = new Faults(stages.vectorised(), function).plant(fault);
    assertWithMessage("the fault changes the code")
        .that(target.equals(stages.vectorised()))
        .isFalse();
    Program source =
        fault.startsWith("alias")
            ? new Faults(stages.typed(), function).plant(fault)
            : stages.typed();
    assertRefused(source, target, function, reason);
  }

  private void assertRefused(Program source, Program target, String function, String reason) {
    assertThat(assertThrows(Unproved.class, () -> prove(source, target, function)))
        .hasMessageThat()
        .contains(reason);
  }

  private void prove(Program source, Program target, String function) {
    new Legs(
            new Stages(
                source,
                target,
                stages.lowered(),
                stages.expanded(),
                stages.laidOut(),
                stages.code(),
                stages.copyBytes()))
        .vectors(function, new ProofBudget(STEPS));
  }
}
