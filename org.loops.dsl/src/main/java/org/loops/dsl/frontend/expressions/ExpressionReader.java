package org.loops.dsl.frontend.expressions;

import com.google.common.collect.Iterables;
import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Builtins;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.context.FlagCombination;
import org.loops.dsl.frontend.context.Names;
import org.loops.dsl.frontend.context.Wording;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.syntax.Limits;
import org.loops.dsl.syntax.ast.Access;
import org.loops.dsl.syntax.ast.ArrayLiteral;
import org.loops.dsl.syntax.ast.BitPattern;
import org.loops.dsl.syntax.ast.Call;
import org.loops.dsl.syntax.ast.Cast;
import org.loops.dsl.syntax.ast.Chain;
import org.loops.dsl.syntax.ast.Choice;
import org.loops.dsl.syntax.ast.Expression;
import org.loops.dsl.syntax.ast.IntrinsicCall;
import org.loops.dsl.syntax.ast.MemoryAccess;
import org.loops.dsl.syntax.ast.Name;
import org.loops.dsl.syntax.ast.NumberLiteral;
import org.loops.dsl.syntax.ast.OperatorSyntax;
import org.loops.dsl.syntax.ast.Pack;
import org.loops.dsl.syntax.ast.Parenthesized;
import org.loops.dsl.syntax.ast.PatternTest;
import org.loops.dsl.syntax.ast.Prefix;
import org.loops.dsl.syntax.ast.QuantifiedLoop;
import org.loops.dsl.syntax.ast.StringLiteral;
import org.loops.dsl.syntax.ast.TruthLiteral;

/**
 * Types an expression from its leaves up. Operations on integer constants are computed at once. A
 * quantified loop holds statements, so a later reader types it.
 */
public record ExpressionReader(
    Context context,
    Names names,
    Globals globals,
    Conversions conversions,
    Operators operators,
    PlaceReader placeReader,
    Function<QuantifiedLoop, Expr> quantifiedLoops)
    implements Subexpressions {

  public static Expression unwrapped(Expression expression) {
    Expression inner = expression;
    while (inner instanceof Parenthesized group) {
      inner = group.getInner();
    }
    return inner;
  }

  @Override
  public Expr as(Type type, Expression expression) {
    if (type instanceof Type.Array array && isArrayLiteral(expression)) {
      Typed value = new Typed(arrayLiteral(array, expression), context.span(expression));
      context.transcriber.liberty(value.span());
      return globals.define("literal", value.span(), value.type(), value).at(value.span());
    }
    return conversions.to(type, typed(expression));
  }

  /** The value of a global, which alone holds an array literal itself instead of naming one. */
  public Expr asGlobal(Type type, Expression expression) {
    return type instanceof Type.Array array && isArrayLiteral(expression)
        ? arrayLiteral(array, expression)
        : as(type, expression);
  }

  public static boolean isArrayLiteral(Expression expression) {
    return expression instanceof ArrayLiteral || expression instanceof StringLiteral;
  }

  @Override
  public Typed typed(Expression expression) {
    Expr value = context.transcriber.spelled(expr(expression), context.span(unwrapped(expression)));
    return new Typed(value, context.span(expression));
  }

  /** An expression whose outermost operators are still to be applied. */
  public OperandTree tree(Expression expression) {
    if (!(unwrapped(expression) instanceof Chain chain)) {
      return typed(expression);
    }
    return tree(Conjunct.operandsOf(chain), chain.getOperators());
  }

  /** A list of cells takes its type from the array before it, as in {@code a == {1, 2}}. */
  private OperandTree tree(List<Expression> written, List<OperatorSyntax> between) {
    List<Typed> operands = new ArrayList<>();
    for (Expression operand : written) {
      Type before = operands.isEmpty() ? Type.INT : operands.get(operands.size() - 1).type();
      operands.add(
          operand instanceof ArrayLiteral && before instanceof Type.Array
              ? new Typed(as(before, operand), context.span(operand))
              : typed(operand));
    }
    return OperandTree.group(operands, between);
  }

  /** Some neighbouring operands of a chain and the operators between them, as a condition. */
  public Expr condition(List<Expression> operands, List<OperatorSyntax> between) {
    return conversions.to(Type.BOOL, operators.apply(tree(operands, between)));
  }

  private Expr expr(Expression node) {
    if (node instanceof Name name) {
      return names.value(name);
    } else if (node instanceof NumberLiteral) {
      return new Expr.Constant(LiteralReader.number(context.span(node)), Type.INT);
    } else if (node instanceof Access access) {
      return placeReader.part(access);
    } else if (node instanceof Chain) {
      return operators.apply(tree(node)).expr();
    } else if (node instanceof Parenthesized group) {
      return expr(group.getInner());
    } else if (node instanceof MemoryAccess access) {
      return placeReader.memory(access);
    } else if (node instanceof Cast cast) {
      return conversions.cast(cast, typed(cast.getOperand()));
    } else if (node instanceof Prefix prefix) {
      return operators.unary(prefix.getOperator(), typed(prefix.getOperand()));
    } else if (node instanceof TruthLiteral truth) {
      return new Expr.Truth(truth.isValue());
    } else if (node instanceof Choice choice) {
      return choice(choice);
    } else if (node instanceof Pack pack) {
      return pack(pack);
    } else if (node instanceof QuantifiedLoop loop) {
      return quantifiedLoops.apply(loop);
    } else if (node instanceof StringLiteral) {
      return as(new Type.Array(Type.Word.U8, LiteralReader.bytes(context.span(node)).length), node);
    } else if (node instanceof Call call && Builtins.isFlagCombination(call.getCallee())) {
      return combination(call);
    } else if (node instanceof Call call && Builtins.isMinOrMax(call.getCallee())) {
      return minOrMax(call);
    }
    throw new Refusal(misplaced(node));
  }

  private Diagnostic misplaced(Expression node) {
    if (node instanceof Call call && Builtins.isPredicate(call.getCallee())) {
      String message =
          "`%s` can only be the condition of an `assert` or a contract, alone or with `&&`";
      return context.error(Code.SYNTAX, node, message.formatted(call.getCallee().getText()));
    }
    if (node instanceof Call || node instanceof IntrinsicCall) {
      String what = node instanceof Call ? "a call" : "an intrinsic";
      String rule = " can only be a statement, or the whole right side of a plain assignment";
      return context
          .error(Code.SYNTAX, node, what + rule)
          .cure("assign its result to a variable first");
    }
    if (node instanceof ArrayLiteral) {
      return context.error(
          Code.TYPE_MISMATCH, node, "this list of cells stands where no array is expected");
    }
    if (node instanceof PatternTest) {
      String message =
          "a match can only be a statement, or a condition of `if` or `while`, alone or with `&&`";
      return context.error(Code.BAD_SEGMENT, node, message);
    }
    String message = "a construction can only be the whole right side of a plain assignment";
    return node instanceof BitPattern
        ? context.error(Code.BAD_SEGMENT, node, message)
        : context.error(Code.SYNTAX, node, "`_` has no value");
  }

  private Expr choice(Choice choice) {
    if (choice.getOtherwise() instanceof Choice) {
      context.transcriber.liberty(context.span(choice));
    }
    Expr condition = as(Type.BOOL, choice.getCondition());
    Typed then = typed(choice.getThen());
    Typed otherwise = typed(choice.getOtherwise());
    Optional<Type> common = Conversions.common(then.type(), otherwise.type());
    if (common.isEmpty()) {
      String message = "the two sides of this choice do not agree: they are `%s` and `%s`";
      throw context.refusal(
          Code.TYPE_MISMATCH, choice, message.formatted(then.type(), otherwise.type()));
    }
    Type type = common.get();
    Expr node =
        new Expr.Conditional(
            condition, conversions.to(type, then), conversions.to(type, otherwise), type);
    return type instanceof Type.Int ? Conversions.step(node) : node;
  }

  /** A choice between two {@code int}s, in which each of them stands twice. */
  private Expr minOrMax(Call call) {
    String name = "`" + call.getCallee().getText() + "`";
    Span span = context.span(call);
    if (call.getArguments().size() != 2) {
      throw context.refusal(Code.WRONG_COUNT, call, name + " takes two `int`s");
    }
    if (!context.isIsolated()) {
      context.extension(span, name + " in an expression");
    }
    context.transcriber.liberty(span);
    Expr first = as(Type.INT, call.getArguments().get(0));
    Expr second = as(Type.INT, call.getArguments().get(1));
    BinaryOp order = name.equals("`min`") ? BinaryOp.LESS : BinaryOp.GREATER;
    Expr choice = Values.choice(Values.apply(order, first, second), first, second);
    if (Iterables.size(Traverser.forTree(Expr::operands).breadthFirst(choice))
        > Limits.MIN_MAX_NODES) {
      throw Limits.exceeded(
          span, "written as choices, this " + name, Limits.MIN_MAX_NODES, "operators and operands");
    }
    return choice;
  }

  private Expr pack(Pack pack) {
    Operators.Shape shape = Operators.Shape.of(pack.getShape());
    Type.Word word = shape.word(context.span(pack));
    if (pack.getLanes().size() != shape.lanes()) {
      String message =
          "`(%s)` takes %d values, but this has %d"
              .formatted(pack.getShape(), shape.lanes(), pack.getLanes().size());
      throw context.refusal(Code.WRONG_COUNT, pack, message);
    }
    List<Typed> lanes = pack.getLanes().stream().map(this::typed).toList();
    if (shape.laneBits() == Type.Word.U128.bits()) {
      lanes = lanes.stream().map(ExpressionReader::asHalf).toList();
    }
    boolean halves =
        shape.laneBits() == Type.Word.U128.bits()
            && lanes.stream().anyMatch(lane -> lane.type() instanceof Type.Word);
    Type type = halves ? Type.Word.U128 : Type.INT;
    return new Expr.Pack(lanes.stream().map(lane -> conversions.to(type, lane)).toList(), word);
  }

  /** A lane takes the low bits of an {@code int}, so that {@code (uint)half} is just the half. */
  private static Typed asHalf(Typed lane) {
    return lane.expr() instanceof Expr.Convert number
            && number.type() instanceof Type.Int
            && number.operand().type().equals(Type.Word.U128)
        ? new Typed(number.operand(), lane.span())
        : lane;
  }

  private Expr combination(Call call) {
    String name = call.getCallee().getText();
    List<Expression> arguments = call.getArguments();
    List<Flag.Role> roles = FlagCombination.arguments(context.target);
    if (arguments.size() != roles.size()) {
      Object[] names = roles.stream().map(role -> role.name().toLowerCase(Locale.ROOT)).toArray();
      String message = "`" + name + "` takes four flags: %s, %s, %s and %s".formatted(names);
      throw context.refusal(Code.WRONG_COUNT, call, message);
    }
    List<Expr> flags = arguments.stream().map(flag -> as(Type.BOOL, flag)).toList();
    return FlagCombination.named(name)
        .orElseThrow()
        .over(context.target, flag -> flags.get(roles.indexOf(flag)));
  }

  private Expr arrayLiteral(Type.Array type, Expression literal) {
    List<Expr> cells = new ArrayList<>();
    if (literal instanceof ArrayLiteral list) {
      list.getElements().forEach(cell -> cells.add(as(type.element(), cell)));
    } else if (type.element().bytes() == 1) {
      for (byte letter : LiteralReader.bytes(context.span(literal))) {
        cells.add(Expr.word(letter, type.element()));
      }
    } else {
      String message = "a string is an array of `u8`, but `%s` is needed here".formatted(type);
      throw context.refusal(Code.TYPE_MISMATCH, literal, message);
    }
    if (cells.size() != type.length()) {
      String given = Wording.count(cells.size(), literal instanceof ArrayLiteral ? "cell" : "byte");
      throw context.refusal(
          Code.WRONG_COUNT, literal, "this has %s, but `%s` is needed here".formatted(given, type));
    }
    return new Expr.ArrayLiteral(List.copyOf(cells), type);
  }
}
