package org.loops.dsl.lowering.block;

import static org.loops.dsl.ir.KnownAnnotation.CONSTANT_TIME;
import static org.loops.dsl.ir.KnownAnnotation.INLINE;
import static org.loops.dsl.ir.KnownAnnotation.UPDATE_MSF;
import static org.loops.dsl.ir.KnownAnnotation.VECTOR;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Idiom;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Target;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.BinaryOp;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Rewriter;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Hardening;

/**
 * The block that one extension is lowered into. What is added here stands at that extension, and
 * under its {@code #[update_msf]} each branch that is added here updates the msf.
 */
public final class LoweredBlock {
  /** What all blocks of a program share. The rewriter lowers the programmer's own statements. */
  public record Context(Rewriter lowering, Target target, Map<String, Function> functions) {}

  private final Context context;
  private final Site source;
  private final Site site;
  private final Hardening hardening;
  private final List<Statement> statements;

  public LoweredBlock(Context context, Site source, List<Statement> statements) {
    this(context, source, source.annotations().variable(UPDATE_MSF), statements);
  }

  private LoweredBlock(
      Context context, Site source, Optional<Variable> msf, List<Statement> statements) {
    this.context = context;
    this.source = source;
    this.site = source.bare();
    this.hardening = new Hardening(msf, site);
    this.statements = statements;
  }

  /** The same block, for an extension that stands inside this one. */
  public LoweredBlock at(Site inner) {
    return new LoweredBlock(context, inner, hardening.msf(), statements);
  }

  /** The word of an address, which is also that of a general register. */
  public Type.Word pointer() {
    return Type.Word.of(target().pointerBits());
  }

  public Target target() {
    return context.target();
  }

  public Function function(String name) {
    return context.functions().get(name);
  }

  /** The extension's position, without its annotations. */
  public Site site() {
    return site;
  }

  /** The site of the loop that the extension becomes. It keeps annotations like {@code align}. */
  public Site principalSite() {
    return source.withAnnotations(
        source.annotations().without(INLINE, CONSTANT_TIME, UPDATE_MSF, VECTOR));
  }

  public Span span() {
    return site.span();
  }

  public Place.Var register(String name, Type type) {
    return site.variable(name, type, Storage.REG);
  }

  public Place.Var inlineInt(String name) {
    return site.variable(name, Type.INT, Storage.INLINE);
  }

  /** Builds a nested block. */
  public List<Statement> block(Consumer<LoweredBlock> content) {
    List<Statement> nested = new ArrayList<>();
    content.accept(new LoweredBlock(context, source, hardening.msf(), nested));
    return List.copyOf(nested);
  }

  public void add(Statement statement) {
    statements.add(statement);
  }

  public void addAll(List<Statement> lowered) {
    statements.addAll(lowered);
  }

  /** Adds the programmer's own statements. */
  public void lower(List<Statement> block) {
    block.forEach(statement -> context.lowering().statement(statement, statements));
  }

  public static Consumer<LoweredBlock> lowering(List<Statement> block) {
    return out -> out.lower(block);
  }

  public void assign(Place target, Expr value) {
    add(new Statement.Assign(target, value, site));
  }

  public void operate(List<Place> targets, Operator operator, Expr... inputs) {
    add(new Statement.Operation(targets, operator, List.of(inputs), site));
  }

  /** Runs the instruction for an idiom, and keeps its result and one of its flags. */
  public void withFlag(Idiom idiom, Place result, Flag.Role role, Place flag, Expr... inputs) {
    Instruction row =
        target().instructionFor(idiom, ((Type.Word) result.type()).bits()).orElseThrow();
    List<Place> targets = new ArrayList<>();
    for (Port port : row.outputs()) {
      boolean isWanted = port instanceof Port.InFlag in && in.flag().role() == role;
      targets.add(isWanted ? flag : port.isBool() ? new Place.Discard(Type.BOOL, span()) : result);
    }
    operate(targets, new Operator.Intrinsic(row), inputs);
  }

  /** {@code target op= operand}. */
  public void update(Place target, BinaryOp op, Expr operand) {
    assign(target, Expr.Binary.of(op, target, operand, target.type()));
  }

  /** A new register that holds the value. */
  public Place.Var hold(String name, Expr value) {
    Place.Var register = register(name, value.type());
    assign(register, value);
    return register;
  }

  /** Adds a branch, or just one side of it where the condition is known. */
  public void choose(
      Expr condition, Consumer<LoweredBlock> then, Consumer<LoweredBlock> otherwise) {
    if (Values.folded(condition) instanceof Expr.Truth known) {
      (known.value() ? then : otherwise).accept(this);
    } else {
      addAll(
          hardening.branch(
              new Statement.If(Values.folded(condition), block(then), block(otherwise), site)));
    }
  }

  public void when(Expr condition, Consumer<LoweredBlock> then) {
    choose(condition, then, nothing -> {});
  }

  /** {@code while { before } (condition) { body }} with its counter, if it has one. */
  public void loop(
      Optional<Variable> counter, List<Statement> before, Expr condition, List<Statement> body) {
    addAll(hardening.loop(new Statement.While(before, condition, body, counter, principalSite())));
  }

  public Hardening hardening() {
    return hardening;
  }

  /** Adds the content, with {@code lastly} before each exit that leaves it. */
  public void onExit(Consumer<LoweredBlock> content, Consumer<LoweredBlock> lastly) {
    List<Statement> lowered = block(content);
    Set<Statement.Label> outside = Statement.exits(lowered);
    addAll(
        outside.isEmpty()
            ? lowered
            : Statement.replaceEach(
                lowered,
                each ->
                    each instanceof Statement.Exit exit && outside.contains(exit.label())
                        ? block(lastly.andThen(out -> out.add(exit)))
                        : List.of(each)));
  }

  /** Jasmin's own {@code for}. */
  public void unrolled(
      Place.Var counter, Expr start, Expr bound, boolean down, Consumer<LoweredBlock> body) {

    add(new Statement.For(counter, start, bound, down, block(body), principalSite()));
  }

  public void labelled(Statement.Label label, Consumer<LoweredBlock> body) {
    add(new Statement.Labelled(label, block(body), site));
  }

  public void exit(Statement.Label label) {
    add(new Statement.Exit(label, site));
  }

  /** Has expansion check a rule on {@code subject}, unless it is seen to hold already. */
  public void require(Expr condition, Expr subject, Diagnostic complaint) {
    Expr open = Values.folded(condition);
    if (!open.equals(new Expr.Truth(true))) {
      add(new Statement.StaticCheck(open, subject, complaint, site));
    }
  }
}
