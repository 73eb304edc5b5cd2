package org.loops.dsl.lowering.vector;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Fragment;
import org.loops.dsl.ir.analysis.Lemma;
import org.loops.dsl.ir.analysis.Sum;
import org.loops.dsl.lowering.vector.graph.AccessStream;
import org.loops.dsl.lowering.vector.graph.CodeBuffer;
import org.loops.dsl.lowering.vector.graph.Graph;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.lowering.vector.graph.Node.Op;
import org.loops.dsl.lowering.vector.legality.Iteration;
import org.loops.dsl.lowering.vector.legality.IterationMemory;
import org.loops.dsl.lowering.vector.plan.VectorUnit;

/**
 * The plain iteration of a loop with tables, in which each look-up is a shuffle of one lane, so
 * that no address depends on data in the iterations that remain either. It is made from the inlined
 * body, since a look-up may stand in a callee, and is otherwise as it was written.
 */
final class ShuffledLookups implements Rewriter {
  private final Iteration iteration;
  private final Fragment fragment;
  private final VectorUnit unit;
  private final Map<Statement.Label, Statement.Label> labels = new HashMap<>();

  /** What must come before the statement that is being rewritten. */
  private CodeBuffer before;

  /** Whether the source may not evaluate the expression at hand, and so not check its indices. */
  private boolean isConditional;

  private ShuffledLookups(Iteration iteration, Fragment fragment, VectorUnit unit) {
    this.iteration = iteration;
    this.fragment = fragment;
    this.unit = unit;
  }

  /** The fragment is the expansion of {@code source}. */
  static List<Statement> of(
      Iteration iteration, List<Statement> source, Fragment fragment, VectorUnit unit) {
    ShuffledLookups rewriter = new ShuffledLookups(iteration, fragment, unit);
    List<Statement> block = fragment.block();
    for (Statement.Label label : Lists.reverse(List.copyOf(Statement.exits(source)))) {
      Statement.Labelled around = (Statement.Labelled) Iterables.getLast(block);
      rewriter.labels.put(around.label(), label);
      block = around.body();
    }
    return rewriter.block(block);
  }

  @Override
  public void statement(Statement statement, List<Statement> out) {
    if (statement instanceof Statement.Exit exit) {
      out.add(new Statement.Exit(labels.getOrDefault(exit.label(), exit.label()), exit.site()));
    } else if (!beginsOwnVariable(statement)) {
      CodeBuffer outer = before;
      before = new CodeBuffer(statement.site(), Type.Word.of(iteration.graph().addressBits));
      before.add(statement.map(this));
      out.addAll(before.statements());
      before = outer;
    }
  }

  /** The inliner resets the function's own variables, as it takes them for new ones. */
  private boolean beginsOwnVariable(Statement statement) {
    return statement instanceof Statement.Reset reset
        && fragment.origins().containsKey(reset.target().variable());
  }

  @Override
  public Variable variable(Variable variable) {
    return fragment.origins().get(variable) instanceof Place.Var whole
        ? whole.variable()
        : variable;
  }

  @Override
  public Place target(Place target) {
    return target instanceof Place.Var whole
            && fragment.origins().get(whole.variable()) instanceof Place.Element cell
        ? cell
        : target.map(this);
  }

  @Override
  public Expr expr(Expr expr) {
    if (!(expr instanceof Place place)) {
      boolean outer = isConditional;
      isConditional |= expr instanceof Expr.Conditional;
      Expr done = expr.map(this);
      isConditional = outer;
      return done;
    }
    Place own = target(place);
    return place instanceof Place.Element cell && isLookUp(cell)
        ? shuffled((Place.Element) own, table(cell.variable()))
        : own;
  }

  /** Another call of the same inline function may read a larger array, at a constant stride. */
  private boolean isLookUp(Place.Element cell) {
    return iteration.lookUps().contains(cell.span())
        && bytes(cell.variable()) <= IterationMemory.TABLE_BYTES;
  }

  private static int bytes(Variable array) {
    return ((Type.Array) array.type()).bytes();
  }

  private Node.Table table(Variable instance) {
    Variable array = variable(instance);
    return fragment.globals().stream()
        .filter(global -> global.variable().equals(array))
        .<Node.Table>map(global -> Node.KnownTable.of(global, 0, bytes(array)))
        .findFirst()
        .orElse(
            new Node.StoredTable(
                new AccessStream(Optional.of(array), Sum.constant(0), 0), 0, bytes(array)));
  }

  private Expr shuffled(Place.Element cell, Node.Table table) {
    Graph graph = iteration.graph();
    Place.Var index = before.hold("index", Values.asAddress(cell.index(), before.word));
    Node word =
        graph.node(
            Op.LOOKUP,
            8 * cell.bytes(),
            table,
            graph.apply(Op.MULTIPLY, graph.word(index), cell.scale()));
    Place.Var found = unit.lookUp(iteration, word, before);
    before.add(lemma(found, cell, index).toStatement());
    return Values.as(cell.type(), found);
  }

  /** For the validator: the low bits of the word are the cell, if the table has that. */
  private Lemma lemma(Place.Var word, Place.Element cell, Expr index) {
    Type.Word type = (Type.Word) word.type();
    int last = (bytes(cell.variable()) - cell.bytes()) / cell.scale();
    Expr isInside = Values.apply(BinaryOp.LESS_OR_EQUAL, index, before.constant(last));
    Expr low = Values.as(cell.type(), word);
    Expr others = Values.apply(BinaryOp.XOR, word, Values.as(type, low));
    Expr entry = isConditional ? Values.choice(isInside, cell, low) : cell;
    return new Lemma(
        isConditional ? new Expr.Truth(true) : isInside,
        word,
        Values.apply(BinaryOp.OR, others, Values.as(type, entry)));
  }
}
