package org.loops.dsl.lowering.vector.graph;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;

/**
 * The block that a vector loop's statements go into. They stand at the loop, and its branches take
 * its {@code #[update_msf]}, which the lowering of the other extensions then acts on.
 */
public final class CodeBuffer {
  /** The word of an address, in which positions and counts are kept too. */
  public final Type.Word word;

  private final Site source;
  private final Site site;
  private final List<Statement> statements = new ArrayList<>();

  public CodeBuffer(Site source, Type.Word word) {
    this.word = word;
    this.source = source;
    this.site = source.withAnnotations(Annotations.NONE);
  }

  public static Place.Var register(String name, Type type, Span span) {
    return Variable.of(name, type, Storage.REG, span).at(span);
  }

  public Place.Var register(String name, Type type) {
    return register(name, type, span());
  }

  public Expr constant(long value) {
    return Expr.word(value, word);
  }

  public Span span() {
    return site.span();
  }

  public Site site() {
    return site;
  }

  public Site branchSite() {
    return source.withAnnotations(source.annotations().only(Set.of(KnownAnnotation.UPDATE_MSF)));
  }

  public List<Statement> statements() {
    return List.copyOf(statements);
  }

  /** Builds a nested block. */
  public List<Statement> block(Consumer<CodeBuffer> content) {
    CodeBuffer nested = new CodeBuffer(source, word);
    content.accept(nested);
    return nested.statements();
  }

  public void add(Statement statement) {
    statements.add(statement);
  }

  public void addAll(List<Statement> more) {
    statements.addAll(more);
  }

  /** Puts {@code #[keep]} on the assignment or the operation that was added last. */
  public void keepLast() {
    moveLast(
        Iterables.getLast(statements).site().withAnnotations(Annotations.of(KnownAnnotation.KEEP)));
  }

  /** Gives that statement another site. */
  public void moveLast(Site other) {
    Statement last = statements.remove(statements.size() - 1);
    add(
        last instanceof Statement.Operation operation
            ? new Statement.Operation(last.targets(), operation.operator(), last.inputs(), other)
            : new Statement.Assign(last.targets().get(0), last.inputs().get(0), other));
  }

  public void assign(Place target, Expr value) {
    add(new Statement.Assign(target, value, site));
  }

  public void update(Place target, BinaryOp op, Expr operand) {
    assign(target, Expr.Binary.of(op, target, operand, target.type()));
  }

  public void update(Place target, BinaryOp op, long operand) {
    update(target, op, Expr.word(operand, op.isShift() ? Type.Word.U8 : (Type.Word) target.type()));
  }

  /** Adds to a word, or subtracts if the amount is negative. */
  public void advance(Place target, long amount) {
    if (amount != 0) {
      update(target, amount < 0 ? BinaryOp.SUBTRACT : BinaryOp.ADD, Math.abs(amount));
    }
  }

  public Place.Var hold(String name, Expr value) {
    Place.Var register = register(name, value.type());
    assign(register, value);
    return register;
  }

  /** Sets the target to 1 or 0, without a branch however many parts the condition has. */
  public void assignTruth(Place.Var target, Expr condition, Site at) {
    Expr value = new Expr.Conditional(condition, constant(1), constant(0), word);
    Site eager = at.withAnnotations(Annotations.of(KnownAnnotation.CONSTANT_TIME));
    add(new Statement.Assign(target, value, eager));
  }

  public void when(Expr condition, Consumer<CodeBuffer> then) {
    if (!(Values.folded(condition) instanceof Expr.Truth known)) {
      add(new Statement.If(condition, block(then), List.of(), branchSite()));
    } else if (known.value()) {
      then.accept(this);
    }
  }

  /**
   * For a mask that shows no more than the plain loop's branches, which are there to be checked.
   */
  public void declassify(Place.Var mask) {
    Operator declassify = new Operator.Primitive(Operator.Kind.DECLASSIFY, word.bits());
    add(new Statement.Operation(List.of(), declassify, List.of(mask), site));
  }

  public void either(Expr condition, Consumer<CodeBuffer> then, Consumer<CodeBuffer> otherwise) {
    add(new Statement.If(condition, block(then), block(otherwise), branchSite()));
  }

  /** One of two words, as a constant or by a conditional move into a new register. */
  public Expr chosen(String name, Expr condition, Expr then, Expr otherwise) {
    if (condition instanceof Expr.Truth known) {
      return known.value() ? then : otherwise;
    }
    Expr source = then instanceof Expr.Constant ? hold(name, then) : then;
    Place.Var result = hold(name, otherwise);
    assign(result, Values.choice(condition, source, result));
    return result;
  }

  /** The same for the lesser of two unsigned words. */
  public Expr least(String name, Expr one, Expr other) {
    return chosen(name, Values.apply(BinaryOp.LESS, one, other), one, other);
  }

  /** Runs the content, and again for as long as the condition holds. */
  public void repeat(Consumer<CodeBuffer> content, Expr condition) {
    add(new Statement.While(block(content), condition, List.of(), Optional.empty(), branchSite()));
  }

  /** Adds content that may go to the label that it is given. */
  public void labelled(BiConsumer<Statement.Label, CodeBuffer> content) {
    Statement.Label label = new Statement.Label();
    labelled(label, inner -> content.accept(label, inner));
  }

  public void labelled(Statement.Label label, Consumer<CodeBuffer> content) {
    List<Statement> body = block(content);
    boolean isUsed = Statement.exits(body).contains(label);
    addAll(isUsed ? List.of(new Statement.Labelled(label, body, site)) : body);
  }

  public void exit(Statement.Label label) {
    add(new Statement.Exit(label, site));
  }
}
