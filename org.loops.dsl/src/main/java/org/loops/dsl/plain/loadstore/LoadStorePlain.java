package org.loops.dsl.plain.loadstore;

import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.plain.PlainTarget;
import org.loops.dsl.plain.exits.Signal;
import org.loops.dsl.plain.exits.Signals;
import org.loops.dsl.plain.split.FixedRegisters;
import org.loops.dsl.plain.split.Obstacles;
import org.loops.dsl.plain.split.Operands;
import org.loops.dsl.plain.split.Splitting;
import org.loops.dsl.plain.split.Steps;

/** Plain Jasmin for the processor whose steps these are. */
public record LoadStorePlain(BiFunction<Obstacles, Site, LoadStoreSteps> steps)
    implements PlainTarget {

  @Override
  public Program hold(Program lowered, Set<Variable> lost) {
    Set<Variable> bools = FlagUse.runTimeBools(lowered);
    boolean inFlags = lost.isEmpty() && FlagUse.suitsJasminc(lowered, bools);
    Program spelled = lowered.mapFunctions(each -> each.map(new MissingPrimitives(inFlags)));
    return Retyping.of(spelled, inFlags ? Set.of() : bools);
  }

  @Override
  public Signals newSignals() {
    return site -> Signal.Numbered.of(Type.Word.U32, Storage.REG, site);
  }

  @Override
  public Program split(Program lowered, Program source, Program expanded) {
    Obstacles obstacles = new Obstacles();
    for (Function function : expanded.functions()) {
      boolean sharesFrame =
          !function.isExported()
              || function.variables().stream()
                      .filter(
                          each ->
                              each.storage() == Storage.STACK
                                  || each.storage() == Storage.STACK_PTR)
                      .map(Variable::declaration)
                      .distinct()
                      .count()
                  > 1;
      FixedRegisters fixed = new FixedRegisters();
      Liveness.visit(
          function,
          (statement, live) -> {
            note(statement, sharesFrame, obstacles);
            fixed.note(statement, List.of(), live);
          });
      fixed.report(obstacles);
    }
    return Splitting.split(lowered, site -> steps.apply(obstacles, site));
  }

  private void note(Statement statement, boolean sharesFrame, Obstacles obstacles) {
    Site site = statement.site();
    Obstacles given = new Obstacles();
    if (sharesFrame) {
      given.add(site, Obstacles.Kind.SHARED_FRAME);
    }
    LoadStoreSteps trial = steps.apply(given, site);
    if (isInstruction(statement, trial)) {
      return;
    }
    obstacles.add(site, sharesFrame ? Obstacles.Kind.SHARED_FRAME : Obstacles.Kind.NO_INSTRUCTION);
    Effects effects = statement.effects();
    if (effects.touches(part -> exceeds(part, LoadStoreSteps.SMALL))) {
      obstacles.add(site, Obstacles.Kind.WIDE_CONSTANT);
    }
    if (effects.touches(
        part ->
            part instanceof Expr.Binary node
                && node.op().isShift()
                && exceeds(node.right(), Integer.SIZE - 1))) {
      obstacles.add(site, Obstacles.Kind.LONG_SHIFT);
    }
    if (effects.touches(part -> part instanceof Place place && trial.isFar(place))) {
      obstacles.add(site, Obstacles.Kind.FAR_OFFSET);
    }
  }

  private static boolean exceeds(Expr value, int most) {
    return value instanceof Expr.Constant known
        && Integer.compareUnsigned(known.value().intValue(), most) > 0;
  }

  /** Whether splitting would give the statement back. */
  private static boolean isInstruction(Statement statement, Steps trial) {
    List<Expr> inputs = statement.inputs();
    if (statement instanceof Statement.Assign assign) {
      Splitting.assignment(assign, trial);
    } else if (statement instanceof Statement.Operation operation) {
      trial.operate(operation);
    } else if (statement instanceof Statement.If || statement instanceof Statement.While) {
      List<Expr> test = List.of(trial.test(Operands.folded(inputs.get(0))));
      return trial.statements().isEmpty() && outline(test).equals(outline(inputs));
    } else {
      return !statement
          .effects()
          .touches(part -> part instanceof Place place && !trial.reach(place).equals(place));
    }
    return trial.statements().size() == 1
        && trial.statements().get(0).getClass() == statement.getClass()
        && outline(trial.statements().get(0).inputs()).equals(outline(inputs))
        && discards(trial.statements().get(0)) == discards(statement);
  }

  private static long discards(Statement statement) {
    return statement.targets().stream().filter(Place.Discard.class::isInstance).count();
  }

  /** The operators and leaves in their order, without the conversions that take no instruction. */
  private static List<Object> outline(List<Expr> roots) {
    List<Object> marks = new ArrayList<>();
    for (Expr part : Traverser.forTree(Expr::operands).depthFirstPreOrder(roots)) {
      if (part instanceof Expr.Binary node) {
        marks.add(node.op());
      } else if (part instanceof Expr.Constant known) {
        marks.add(known.value());
      } else if (part instanceof Place.Named place) {
        marks.add(place.variable());
      } else if (!(part instanceof Expr.Convert convert)
          || WholeWords.extendsWord(convert)
          || (convert.operand().type() instanceof Type.Int && !convert.isCompileTime())) {
        marks.add(part.getClass());
      }
    }
    return marks;
  }
}
