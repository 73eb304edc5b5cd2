package org.loops.dsl.ir.print;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Domain;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForEach;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Quantified;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.analysis.Integers;

/**
 * Prints expressions with no more parentheses, casts and operator suffixes than Jasmin needs. Each
 * piece of text carries the type that Jasmin would infer for it, so that its parent can tell
 * whether a bare operator would be read at the right type. A sum of two {@code u64}s at 32 bits
 * thus becomes {@code x +32u y}, and at 64 bits just {@code x + y}.
 *
 * @param pointer the size of a memory access, and of an operator with two results, that names none
 * @param blocks prints the statements inside a quantified loop
 */
record ExpressionPrinter(
    Type.Word pointer, Notation notation, Function<List<Statement>, String> blocks)
    implements Expr.Visitor<ExpressionPrinter.Text> {
  /** How tightly a piece of text holds together, loosest first. */
  enum Binding {
    CHOICE,
    EITHER,
    BOTH,
    EQUALITY,
    ORDER,
    OR,
    XOR,
    AND,
    SHIFT,
    SUM,
    PRODUCT,
    PREFIX,
    ATOM
  }

  record Text(String text, Binding binding, Type type) {
    String within(Binding context) {
      return binding.compareTo(context) >= 0 ? text : "(" + text + ")";
    }

    String tighterThan(Binding context) {
      return binding.compareTo(context) > 0 ? text : "(" + text + ")";
    }
  }

  /** The three parts of a binary expression, which may also be joined as {@code a op= b}. */
  record Infix(Text left, String operator, Text right, Binding binding) {
    String text() {
      return left.within(binding) + " " + operator + " " + right.tighterThan(binding);
    }
  }

  private static final Pattern ONE_WORD = Pattern.compile("[\\w:]+");

  /** For a position where Jasmin itself turns an {@code int} into the word that it expects. */
  Text coerced(Expr expr) {
    if (expr instanceof Expr.Constant constant && constant.type() instanceof Type.Word word) {
      return number(constant, Literals.word(constant.value(), word));
    }
    if (expr instanceof Expr.Convert convert && convert.operand().type() instanceof Type.Int) {
      return exact(convert.operand());
    }
    return exact(expr);
  }

  String list(List<? extends Expr> exprs) {
    return exprs.stream().map(expr -> coerced(expr).text()).collect(joining(", "));
  }

  /** Text that has the expression's type by itself. */
  Text exact(Expr expr) {
    // Jasmin computes the bit operators of `int`s on its widest words.
    return Integers.isBitOperation(expr)
        ? cast("sint", expr.accept(this), Type.INT)
        : expr.accept(this);
  }

  @Override
  public Text visitPlace(Place place) {
    return atom(place(place), place.type());
  }

  @Override
  public Text visitConstant(Expr.Constant constant) {
    return constant.type() instanceof Type.Word word
        ? convert(coerced(constant), word, false)
        : number(constant, Literals.integer(constant.value()));
  }

  @Override
  public Text visitTruth(Expr.Truth truth) {
    return atom(String.valueOf(truth.value()), Type.BOOL);
  }

  @Override
  public Text visitBinary(Expr.Binary node) {
    if (isOnPlainWordsOnly(node)) {
      Type plain = Type.Word.of(((Type.Word) node.type()).bits());
      Expr right = node.op().isShift() ? node.right() : Values.as(plain, node.right());
      Expr onPlain = Expr.Binary.of(node.op(), Values.as(plain, node.left()), right, plain);
      return convert(exact(onPlain), node.type(), false);
    }
    Infix infix = infix(node);
    return new Text(infix.text(), infix.binding(), node.type());
  }

  @Override
  public Text visitShortCircuit(Expr.ShortCircuit node) {
    return visitBinary(node.eager());
  }

  @Override
  public Text visitConvert(Expr.Convert convert) {
    return convert(exact(convert.operand()), convert.type(), convert.signed());
  }

  @Override
  public Text visitPack(Expr.Pack pack) {
    String shape = "(%su%s)".formatted(pack.operands().size(), pack.laneBits());
    return atom(shape + "[" + list(pack.operands()) + "]", pack.type());
  }

  @Override
  public Text visitArrayLiteral(Expr.ArrayLiteral array) {
    return atom(array(array), array.type());
  }

  @Override
  public Text visitAddressOf(Expr.AddressOf address) {
    return atom("&" + notation.variable(address.variable()), address.type());
  }

  /** Jasmin has these operators on no {@code ui} or {@code si} word. */
  static boolean isOnPlainWordsOnly(Expr.Binary node) {
    return node.type() instanceof Type.Word word
        && !word.isPlain()
        && (node.op().isBitwise()
            || node.op() == BinaryOp.ROTATE_LEFT
            || node.op() == BinaryOp.ROTATE_RIGHT);
  }

  /** Within a function, Jasmin has no array literal but the string. */
  private String array(Expr.ArrayLiteral array) {
    StringBuilder bytes = new StringBuilder();
    for (Expr cell : array.operands()) {
      if (array.type().element().bits() != 8 || !(cell instanceof Expr.Constant known)) {
        return "{" + list(array.operands()) + "}";
      }
      bytes.append((char) (known.value().intValue() & 0xff));
    }
    return Literals.quotedBytes(bytes.toString());
  }

  private String place(Place place) {
    if (place instanceof Place.Var whole) {
      return notation.variable(whole.variable());
    }
    if (place instanceof Place.Memory memory) {
      String view = view(memory.aligned(), memory.type(), pointer);
      return "[" + view + coerced(memory.address()).text() + "]";
    }
    return place instanceof Place.Discard ? "_" : part((Place.Part) place);
  }

  private String part(Place.Part part) {
    boolean aligned = part instanceof Place.Element element && element.aligned();
    Type own = part.variable().type() instanceof Type.Array array ? array.element() : Type.INT;
    Expr index = part.index();
    if (index instanceof Expr.Convert convert && !convert.signed()) {
      index = convert.operand();
    }
    return notation.variable(part.variable())
        + (part.scaled() ? "[" : ".[")
        + view(aligned, part.cell(), own)
        + exact(index).tighterThan(Binding.CHOICE)
        + (part instanceof Place.Slice slice ? ":" + slice.type().length() : "")
        + "]";
  }

  private static String view(boolean aligned, Type.Word cell, Type byDefault) {
    return (aligned ? "#aligned " : "") + (cell.equals(byDefault) ? "" : ":u" + cell.bits() + " ");
  }

  Infix infix(Expr.Binary node) {
    Text left = coerced(node.left());
    Text right = coerced(node.right());
    if (node.operandType() instanceof Type.Bool) {
      return switch (node.op()) {
        case AND -> new Infix(left, "&&", right, Binding.BOTH);
        case OR -> new Infix(left, "||", right, Binding.EITHER);
        default -> new Infix(left, node.op().symbol(), right, Binding.EQUALITY);
      };
    }
    if (node.op().isShift()
        && node.type() instanceof Type.Word word
        && !word.isPlain()
        && right.type() instanceof Type.Word) {
      right = convert(right, new Type.Word(Byte.SIZE, Type.Flavour.UNSIGNED), false);
    }
    Type inferred = node.op().isShift() ? left.type() : common(left.type(), right.type());
    return new Infix(left, node.op().symbol() + suffix(node, inferred), right, binding(node.op()));
  }

  /** For an operator with two results, which works on whole registers unless it says otherwise. */
  Infix sized(Expr.Binary node) {
    Infix bare = infix(node);
    String size = node.operandType().equals(pointer) ? "" : suffix(node, Type.INT);
    return new Infix(bare.left(), node.op().symbol() + size, bare.right(), bare.binding());
  }

  private static String suffix(Expr.Binary node, Type inferred) {
    boolean signed = node.signed() && hasSign(node.op());
    if (!(node.operandType() instanceof Type.Word word)) {
      return signed && (node.op() == BinaryOp.DIVIDE || node.op() == BinaryOp.REMAINDER) ? "s" : "";
    }
    if (node.lanes() > 1) {
      return node.lanes() + (signed ? "s" : "u") + word.bits() / node.lanes();
    }
    if (!word.equals(inferred)) {
      return size(word, signed);
    }
    return signed && !word.isSigned() ? "s" : "";
  }

  private static boolean hasSign(BinaryOp op) {
    return switch (op) {
      case DIVIDE, REMAINDER, SHIFT_RIGHT, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> true;
      default -> false;
    };
  }

  /** Jasmin works at the narrower of two words. */
  private static Type common(Type left, Type right) {
    if (left instanceof Type.Word first && right instanceof Type.Word second) {
      return first.bits() <= second.bits() ? first : second;
    }
    return left instanceof Type.Word ? left : right;
  }

  private static Binding binding(BinaryOp op) {
    return switch (op) {
      case MULTIPLY, DIVIDE, REMAINDER -> Binding.PRODUCT;
      case ADD, SUBTRACT -> Binding.SUM;
      case SHIFT_LEFT, SHIFT_RIGHT, ROTATE_LEFT, ROTATE_RIGHT -> Binding.SHIFT;
      case AND -> Binding.AND;
      case XOR -> Binding.XOR;
      case OR -> Binding.OR;
      case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> Binding.ORDER;
      case EQUAL, NOT_EQUAL -> Binding.EQUALITY;
    };
  }

  /** Jasmin's unary minus binds like its binary one: {@code -a * b} is {@code -(a * b)}. */
  @Override
  public Text visitUnary(Expr.Unary node) {
    Text operand = exact(node.operand());
    String suffix =
        node.type() instanceof Type.Word word && !word.equals(operand.type())
            ? size(word, false) + " "
            : "";
    String rest = suffix + operand.within(Binding.PREFIX);
    return node.op() == Expr.UnaryOp.NOT
        ? new Text("!" + rest, Binding.PREFIX, node.type())
        : new Text("-" + rest, Binding.SUM, node.type());
  }

  @Override
  public Text visitConditional(Expr.Conditional node) {
    Text then = exact(node.then());
    Text otherwise = exact(node.otherwise());
    Function<Text, String> part = each -> each.tighterThan(Binding.CHOICE);
    String text =
        part.apply(exact(node.condition()))
            + " ? "
            + part.apply(then)
            + " : "
            + part.apply(otherwise);
    Text choice = new Text(text, Binding.CHOICE, common(then.type(), otherwise.type()));
    return node.type() instanceof Type.Word ? convert(choice, node.type(), false) : choice;
  }

  /** One cast changes either the size or the flavour, so some conversions take up to three. */
  private static Text convert(Text operand, Type type, boolean signed) {
    if (operand.type().equals(type)) {
      return operand;
    }
    if (!(type instanceof Type.Word to)) {
      return cast(signed ? "sint" : "uint", operand, type);
    }
    if (operand.type() instanceof Type.Word from
        && from.bits() != to.bits()
        && from.flavour() != to.flavour()) {
      Text plain = convert(operand, Type.Word.of(from.bits()), signed);
      return convert(convert(plain, Type.Word.of(to.bits()), signed), to, signed);
    }
    boolean widens = operand.type() instanceof Type.Word from && from.bits() < to.bits();
    return cast(size(to, signed && widens), operand, to);
  }

  private static Text cast(String name, Text operand, Type type) {
    return new Text("(" + name + ")" + operand.within(Binding.PREFIX), Binding.PREFIX, type);
  }

  private static String size(Type.Word word, boolean signed) {
    return word.bits()
        + switch (word.flavour()) {
          case PLAIN -> signed ? "s" : "u";
          case UNSIGNED -> "ui";
          case SIGNED -> "si";
        };
  }

  @Override
  public Text visitQuantified(Quantified node) {
    String quantifier =
        node.atLeast()
            .map(count -> exact(count).within(Binding.ATOM))
            .orElse(node.quantifier().name().toLowerCase(Locale.ROOT));
    List<Statement> statements = node.loop().body();
    String head = "for " + quantifier + " " + traversal(node.loop()) + ": ";
    String body = statements.isEmpty() ? "" : blocks.apply(statements) + " ";
    String text = head + body + "(" + exact(node.condition()).text() + ")";
    return new Text(text, Binding.PREFIX, Type.BOOL);
  }

  /** {@code i, x in DOMAIN}. */
  String traversal(ForEach loop) {
    return loop.index().map(index -> place(index) + ", ").orElse("")
        + place(loop.element())
        + (loop.reversed() ? " in reversed " : " in ")
        + domain(loop.domain());
  }

  private String domain(Domain domain) {
    if (domain instanceof Domain.Range range) {
      String dots = range.halfOpen() ? "..<" : "..";
      return "(" + coerced(range.low()).text() + dots + coerced(range.high()).text() + ")";
    }
    if (domain instanceof Domain.Words words) {
      Place first = words.first();
      String text =
          first instanceof Place.Memory word
              ? "[:%s %s]".formatted(word.type(), exact(word.address()).text())
              : place(first);
      return text.substring(0, text.length() - 1) + " : " + exact(words.count()).text() + "]";
    }
    return domain instanceof Domain.Cells cells
        ? coerced(cells.array()).text()
        : "(" + list(((Domain.Listed) domain).operands()) + ")";
  }

  private Text number(Expr.Constant constant, String digits) {
    String text = notation.written(constant).orElse(digits);
    Binding loosest = text.equals(digits) ? Binding.SUM : Binding.CHOICE;
    return new Text(text, ONE_WORD.matcher(text).matches() ? Binding.ATOM : loosest, Type.INT);
  }

  private static Text atom(String text, Type type) {
    return new Text(text, Binding.ATOM, type);
  }
}
