package org.loops.dsl.tests.generator;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.tests.harness.Dice;

/** Chooses the statements of a block, and writes the plainest kinds itself. */
record Blocks(Scope scope) {
  private static final int DEEPEST = 3;

  /** A few statements that depend on what is in scope, in a scope of their own. */
  static void nested(Scope outer, int iterations) {
    Scope inner = outer.nested(iterations);
    new Blocks(inner).statements(inner.dice().between(1, 3));
    new Blocks(inner).close();
  }

  private Dice dice() {
    return scope.dice();
  }

  void statements(int count) {
    for (int done = 0; done < count; done++) {
      if (!scope.exits().isEmpty() && dice().oneIn(4)) {
        exit();
      } else if (scope.depth() < DEEPEST && scope.hasRoomFor(0) && dice().oneIn(3)) {
        compound();
      } else {
        simple();
      }
    }
  }

  /** Leaves some of the block's variables unread, so that there is dead code too. */
  void close() {
    scope.own().stream().filter(each -> !dice().oneIn(5)).forEach(this::observe);
  }

  /** Makes the function's result depend on every bit of a variable. */
  void observe(Local local) {
    if (local.isArrayInMemory()) {
      Local cell = scope.declare(Type.Word.of(Math.min(local.bits(), 64)), Storage.REG);
      scope.line(
          "for %s in %s[:%s 0:%d] { hash *= 3; hash += (%du)%s; }",
          cell, local, cell.type(), 8 * local.bytes() / cell.bits(), scope.bits(), cell);
    } else if (local.isArray()) {
      IntStream.range(0, local.length()).forEach(index -> observe(local + "[" + index + "]"));
    } else if (local.bits() > Long.SIZE) {
      Local copy = scope.declare(new Type.Array(Type.Word.of(local.bits()), 1), Storage.STACK);
      scope.line("%s[0] = %s;", copy, local);
      observe(copy);
    } else {
      observe(local.name());
    }
  }

  void observeBool(Local bool) {
    String bit = scope.script().isX86() ? "#SETcc(" + bool + ")" : bool + " ? 1 : 0";
    observe(scope.temporary(8, bit));
  }

  void observe(String word) {
    scope.line("hash *= 3; hash += (%du)%s;", scope.bits(), word);
  }

  private void exit() {
    String word = dice().among(scope.exits());
    if (dice().oneIn(8)) {
      scope.line("%s;", word);
    } else if (dice().oneIn(30)) {
      rowOfExits();
    } else {
      scope.line("if %s { hash += 1; %s; }", scope.terms().condition(dice().below(2)), word);
    }
  }

  /** More exits in a row than plain Jasmin could turn into nested branches. */
  private void rowOfExits() {
    Local step = scope.declare(Type.INT, Storage.INLINE);
    scope.line("%s = 0;", step);
    for (int left = dice().between(33, 40); left > 0; left--) {
      scope.line(
          "%s += 3; hash += %s; if (8u)hash < 4 { %s; }", step, step, dice().among(scope.exits()));
    }
  }

  private void compound() {
    switch (dice().below(14)) {
      case 0 -> branch(scope.terms().condition());
      case 1 -> setOnBothSides();
      case 2, 3, 4, 5, 6 -> new LoopStatements(scope).any();
      case 7 -> new Quantifiers(scope).statement();
      case 8, 9 -> new ArrayStatements(scope).lend();
      case 10 -> new PatternStatements(scope).test();
      case 11, 12 -> new ParsingStatements(scope).any();
      default -> spill();
    }
  }

  private void simple() {
    switch (dice().below(21)) {
      case 20 -> integerBits();
      case 0, 1 -> declare();
      case 2, 3 -> new ArrayStatements(scope).any();
      case 4, 5 -> new FlagStatements(scope).any();
      case 6, 7 -> new IntrinsicStatements(scope).any();
      case 8 -> new PatternStatements(scope).any();
      case 9, 10, 11, 12 -> scope.routine().callSome(scope);
      case 13 -> swap();
      case 14 -> vectorOrInteger();
      default -> assign();
    }
  }

  void branch(String condition) {
    scope.line("if %s {", condition);
    nested(scope, 1);
    if (dice().toss()) {
      scope.line("} else {");
      nested(scope, 1);
    }
    scope.line("}");
  }

  private void setOnBothSides() {
    Local word = scope.declare(Type.Word.of(scope.terms().width()), scope.someStorage());
    scope.line("if %s {", scope.terms().condition());
    for (String end : List.of("} else {", "}")) {
      scope.line("%s = %s;", word, scope.terms().word(word.bits()));
      nested(scope.with(word), 1);
      scope.line("%s", end);
    }
    scope.add(word);
  }

  private void declare() {
    Local word = scope.fresh(Type.Word.of(scope.terms().width()), scope.someStorage());
    boolean mmx =
        scope.script().isX86()
            && word.isInRegister()
            && word.bits() >= 32
            && scope.all(Local::mmx).size() < 2
            && dice().oneIn(3);
    scope.terms().introduce(mmx ? word.inMmx() : word);
  }

  private void assign() {
    Terms terms = scope.terms();
    int bits = terms.width();
    String place = terms.place(bits);
    switch (dice().below(10)) {
      case 0, 1, 2 -> scope.line("%s %s= %s;", place, terms.ringOperator(), terms.word(bits));
      case 3 -> scope.line("%s %s= %s;", place, terms.shiftOperator(), terms.count(bits));
      case 4 -> scope.line("%s = %s if %s;", place, terms.atLeast(bits), terms.condition());
      case 5 -> scope.line("%s = %s%s;", place, dice().oneOf("!", "-"), place);
      case 6 -> scope.line("%s = %s;", place, terms.atLeast(bits));
      default -> scope.line("%s = %s;", place, terms.word(bits));
    }
  }

  private void vectorOrInteger() {
    Terms terms = scope.terms();
    if (dice().oneIn(3) || !scope.script().isX86()) {
      String sign = dice().oneOf("s", "u");
      int bits = scope.script().held(dice().oneOf(32, 64));
      Local number = scope.fresh(Type.Word.of(bits), scope.someStorage());
      scope.line(
          "%s %si%d %s = (%d%s)%s;",
          number.storage(), sign, bits, number, bits, sign, terms.word(dice().oneOf(8, 16)));
      scope.line("%s = (%s * 5 + 9) %s;", number, number, dice().oneOf("/ 7", "% 7", ">> 2"));
      scope.line("%s = 1 if %s < 3;", number, number);
      observe(number);
    } else {
      int bits = dice().oneOf(128, 256);
      scope.line("%s = %s;", terms.place(dice().oneIn(6) ? terms.width() : bits), terms.word(bits));
    }
  }

  /** Bit operators on {@code int}s of either sign, which may be wider than any word. */
  private void integerBits() {
    Local number = scope.declare(Type.INT, Storage.INLINE);
    int shift = dice().oneOf(0, 3, 250, 300);
    scope.line("%s = (%d << %d) + 5;", number, dice().between(-99, 99), shift);
    scope.line(
        "%s %s= %s%d;",
        number, dice().oneOf("&", "|", "^"), dice().oneOf("!", "-", ""), dice().below(99));
    scope.line("hash += ((%s%s ^ 9) >> %d) / 3;", dice().oneOf("!", ""), number, shift);
  }

  private void swap() {
    int bits = dice().oneIn(6) ? scope.script().held(128) : scope.terms().width();
    Local one = scope.terms().register(bits);
    Local other = scope.hiding(one.name()).terms().register(bits);
    scope.line("%s, %s = #swap(%s, %s);", one, other, one, other);
    observe(other);
  }

  private void spill() {
    Optional<Local> chosen =
        scope.any(
            each -> each.writable() && (each.isInRegister() || each.storage() == Storage.REG_PTR));
    if (chosen.isPresent()) {
      scope.line("#spill(%s);", chosen.get());
      nested(scope.hiding(chosen.get().name()).leftBy(), 1);
      scope.line("#unspill(%s);", chosen.get());
    }
  }
}
