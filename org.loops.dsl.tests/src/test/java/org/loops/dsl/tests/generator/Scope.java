package org.loops.dsl.tests.generator;

import com.google.errorprone.annotations.FormatMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.tests.harness.Dice;

/**
 * What the next statement may use. Besides its locals, each function has {@code hash}, into which
 * it folds its values, and may have {@code memory}, the address of a buffer.
 */
final class Scope {
  static final int MEMORY_BYTES = 160;

  /** Leaves room for {@code hash}, {@code memory} and the parts of an expression. */
  private static final int REGISTERS = 8;

  private static final Pattern NAME = Pattern.compile("\\w+");

  private final Routine routine;
  private final List<Local> locals;
  private final int inherited;
  private final int depth;
  private final int iterations;
  private final boolean hasMemory;
  private final List<String> exits;

  Scope(Routine routine, List<Local> locals, boolean hasMemory) {
    this(routine, locals, 0, 1, hasMemory, List.of());
  }

  private Scope(
      Routine routine,
      List<Local> locals,
      int depth,
      int iterations,
      boolean hasMemory,
      List<String> exits) {
    this.exits = exits;
    this.routine = routine;
    this.locals = new ArrayList<>(locals);
    this.inherited = locals.size();
    this.depth = depth;
    this.iterations = iterations;
    this.hasMemory = hasMemory;
  }

  /** The scope of an inner block that runs up to so many times. */
  Scope nested(int times) {
    return new Scope(routine, locals, depth + 1, iterations * Math.max(times, 1), hasMemory, exits);
  }

  /** A scope in which the variables that the text names are read-only. */
  Scope freezing(String text) {
    Set<String> names = names(text);
    return over(locals.stream().map(each -> names.contains(each.name()) ? each.readOnly() : each));
  }

  /** A scope without the variables that the text names. */
  Scope hiding(String text) {
    Set<String> names = names(text);
    return over(locals.stream().filter(each -> !names.contains(each.name())));
  }

  Scope with(Local... more) {
    return over(Stream.concat(locals.stream(), Stream.of(more)));
  }

  Scope withoutMemory() {
    return new Scope(routine, locals, depth, iterations, false, exits);
  }

  /** A scope in which only these of {@code break} and {@code continue} may stand. */
  Scope leftBy(String... words) {
    return new Scope(routine, locals, depth, iterations, hasMemory, List.of(words));
  }

  List<String> exits() {
    return exits;
  }

  private Scope over(Stream<Local> others) {
    return new Scope(routine, others.toList(), depth, iterations, hasMemory, exits);
  }

  private static Set<String> names(String text) {
    return NAME.matcher(text).results().map(MatchResult::group).collect(Collectors.toSet());
  }

  Routine routine() {
    return routine;
  }

  Dice dice() {
    return script().dice();
  }

  Script script() {
    return routine.script();
  }

  /** The width of a general register. */
  int bits() {
    return script().bits();
  }

  /** A word of any flavour that fits a general register. */
  Type.Word someType() {
    Type.Word type = dice().type();
    return new Type.Word(script().held(type.bits()), type.flavour());
  }

  Terms terms() {
    return new Terms(this);
  }

  int depth() {
    return depth;
  }

  /** How often a statement here may run in one call. */
  int iterations() {
    return iterations;
  }

  boolean hasMemory() {
    return hasMemory;
  }

  @FormatMethod
  void line(String format, Object... parts) {
    routine.charge(iterations, registers());
    routine.script().line(format, parts);
  }

  int registers() {
    return locals.stream().mapToInt(Local::registers).sum();
  }

  boolean hasRoomFor(int registers) {
    return registers() + registers <= REGISTERS - script().scarcity();
  }

  /** A new variable, which is neither declared nor in scope yet. */
  Local fresh(Type type, Storage storage) {
    return Local.of(routine.script().fresh(type instanceof Type.Array ? "a" : "v"), type, storage);
  }

  /** Declares a variable, which the caller adds once it has a value. */
  Local declare(Type type, Storage storage) {
    Local local = fresh(type, storage);
    line("%s %s;", local.kind(), local);
    return local;
  }

  /** A register with this value, for the next few statements. */
  Local temporary(int bits, String value) {
    Local local = fresh(Type.Word.of(bits), Storage.REG);
    line("%s %s = %s;", local.kind(), local, value);
    return local;
  }

  /** Mostly a register, as long as one is free. */
  Storage someStorage() {
    return hasRoomFor(1) && !dice().oneIn(4) ? Storage.REG : Storage.STACK;
  }

  void add(Local local) {
    locals.add(local);
  }

  List<Local> all(Predicate<Local> test) {
    return locals.stream().filter(test).toList();
  }

  Optional<Local> any(Predicate<Local> test) {
    List<Local> found = all(test);
    return found.isEmpty() ? Optional.empty() : Optional.of(dice().among(found));
  }

  /** The locals of this block, which go out of scope at its end. */
  List<Local> own() {
    return List.copyOf(locals.subList(inherited, locals.size()));
  }
}
