package org.loops.dsl.lowering.vector.legality;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.OperatorTerms;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.lowering.vector.graph.Graph;
import org.loops.dsl.lowering.vector.graph.Node;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.term.Term;

/**
 * The nodes of one statement's expressions and results. An {@code int} that is not a constant is an
 * index or part of one, so it wraps as an address does.
 *
 * @param places gives the present value of a place
 */
record ExpressionNodes(Graph graph, BiFunction<Place, Site, Node> places, Site site)
    implements Expr.Visitor<Node> {
  int bits(Type type) {
    if (Type.isVector(type)) {
      throw Refusals.unsupported(
          site, "a `%s`, which is a vector already".formatted(type), "use words of up to 64 bits");
    }
    if (type instanceof Type.Array) {
      throw Refusals.unsupported(site, "an operation on whole arrays", "work on their cells");
    }
    return type instanceof Type.Word word
        ? word.bits()
        : type instanceof Type.Bool ? Node.CONDITION : graph.addressBits;
  }

  /** A word may be wider than it is used. */
  Node at(Type type, Expr expr) {
    return graph.resize(of(expr), bits(type), false);
  }

  Node of(Expr expr) {
    bits(expr.type());
    return expr.accept(this);
  }

  private Node meaning(java.util.function.Function<List<Term>, Term> operator, Node... operands) {
    TermNodes terms = new TermNodes(graph, site, "this operator");
    return terms.of(operator.apply(Stream.of(operands).map(terms::name).toList()));
  }

  @Override
  public Node visitConstant(Expr.Constant known) {
    return graph.constant(known.value().longValue(), bits(known.type()));
  }

  @Override
  public Node visitTruth(Expr.Truth known) {
    return graph.constant(known.value() ? 1 : 0, Node.CONDITION);
  }

  @Override
  public Node visitPlace(Place place) {
    return places.apply(place, site);
  }

  @Override
  public Node visitConvert(Expr.Convert node) {
    return meaning(
        x -> OperatorTerms.convert(node, x.get(0), bits(node.type())), of(node.operand()));
  }

  @Override
  public Node visitUnary(Expr.Unary node) {
    return meaning(x -> OperatorTerms.unary(node, x.get(0)), at(node.type(), node.operand()));
  }

  @Override
  public Node visitConditional(Expr.Conditional node) {
    return graph.select(
        of(node.condition()), at(node.type(), node.then()), at(node.type(), node.otherwise()));
  }

  @Override
  public Node visitBinary(Expr.Binary node) {
    if (node.lanes() > 1) {
      throw madeOfLanes();
    }
    Type type = node.operandType();
    Node left = at(type, node.left());
    Node right = at(type, node.right());
    boolean wrapsAlike =
        switch (node.op()) {
          case ADD, SUBTRACT, MULTIPLY -> true;
          case SHIFT_LEFT -> right.fits(Byte.SIZE, false);
          default -> false;
        };
    if (type instanceof Type.Int && !wrapsAlike) {
      throw Refusals.unsupported(
          site,
          "`%s` on an `int` that is not a constant".formatted(node.op().symbol()),
          "compute in a word");
    }
    return meaning(x -> OperatorTerms.binary(node, x.get(0), x.get(1)), left, right);
  }

  @Override
  public Node visitPack(Expr.Pack pack) {
    throw madeOfLanes();
  }

  private Refusal madeOfLanes() {
    return Refusals.unsupported(site, "a word that is made of lanes", "work on one word at a time");
  }

  @Override
  public Node visitAddressOf(Expr.AddressOf address) {
    throw new IllegalArgumentException("only the layout of memory takes addresses");
  }

  @Override
  public Node visitShortCircuit(Expr.ShortCircuit node) {
    throw new IllegalArgumentException("inlining leaves no short circuit");
  }

  @Override
  public Node visitQuantified(Quantified loop) {
    throw new IllegalArgumentException("lowering leaves no quantified loop");
  }

  @Override
  public Node visitArrayLiteral(Expr.ArrayLiteral array) {
    throw new IllegalArgumentException("an array is no word");
  }

  /** One for each target. The flags of an intrinsic have none. */
  List<Optional<Node>> results(Statement.Operation operation) {
    return operation.operator() instanceof Operator.Intrinsic intrinsic
        ? intrinsic(intrinsic.instruction(), operation.inputs())
        : primitive((Operator.Primitive) operation.operator(), operation.inputs());
  }

  private List<Optional<Node>> intrinsic(Instruction row, List<Expr> inputs) {
    TermNodes terms = new TermNodes(graph, site, "`#" + row + "`");
    List<Term> operands = new ArrayList<>();
    for (Port port : row.inputs()) {
      Type type = port.isBool() ? Type.BOOL : Type.Word.of(port.bits());
      operands.add(terms.name(at(type, inputs.get(operands.size()))));
    }
    if (row.hasSideEffect() || row.outputs().stream().allMatch(Port::isBool)) {
      throw terms.unsupported();
    }
    Outcome outcome = row.meaning().of(operands);
    List<Optional<Node>> results = new ArrayList<>();
    for (Outcome.Result result : outcome.results()) {
      boolean isFlag = row.outputs().get(results.size()).isBool();
      if (!outcome.traps().isEmpty() || !(isFlag || terms.of(result.defined()).is(1))) {
        throw terms.unsupported();
      }
      results.add(isFlag ? Optional.empty() : Optional.of(terms.of(result.value())));
    }
    return results;
  }

  private List<Optional<Node>> primitive(Operator.Primitive primitive, List<Expr> inputs) {
    String what =
        switch (primitive.kind()) {
          case WIDE_MULTIPLY -> "the high product of 64-bit words";
          case SET0, SWAP, ADD_WITH_CARRY, SUBTRACT_WITH_BORROW -> "a vector";
          case SPILL, UNSPILL ->
              throw Refusals.unsupported(
                  site, "a spill", "spill before the loop, and unspill after it");
          default -> throw Refusals.unsupported(site, "this primitive", "move it out of the loop");
        };
    TermNodes terms = new TermNodes(graph, site, what);
    List<Term> operands = inputs.stream().map(this::of).map(terms::name).toList();
    return OperatorTerms.primitive(primitive, operands).stream()
        .map(terms::of)
        .map(Optional::of)
        .toList();
  }
}
