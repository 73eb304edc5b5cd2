package org.loops.dsl.tests.generator;

import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.tests.harness.Dice;

/** Sets a bool, does things that must leave the flags alone, and then uses it. */
record FlagStatements(Scope scope) {
  private Dice dice() {
    return scope.dice();
  }

  void any() {
    Terms terms = scope.terms();
    int bits = terms.width();
    Local word = terms.register(bits);
    Local other = terms.variable(bits);
    String first = terms.atom(bits);
    Local flag = scope.declare(Type.BOOL, Storage.REG);
    switch (scope.script().isX86() ? dice().below(10) : dice().oneOf(0, 2, 7, 8)) {
      case 8, 9 -> setAtExits(flag, word, first);
      case 0, 1 -> scope.line("%s = %s;", flag, terms.condition());
      case 2, 3 -> scope.line("%s, %s %s= %s;", flag, dice().oneOf(word, other), sign(), first);
      case 4 -> {
        String relation =
            dice().oneOf("==", "!=", "<u", "<=u", ">u", ">=u", "<s", "<=s", ">s", ">=s");
        scope.line("?{\"%s\" = %s} = #CMP_%d(%s, %s);", relation, flag, bits, word, word(other));
      }
      case 5 -> scope.line("_, %s, _, _, _, %s = #set0_%d();", flag, word, bits);
      case 6 -> {
        harden(word);
        scope.line("%s = %s;", flag, terms.condition(0));
      }
      default -> {
        wideProduct();
        scope.line("%s = %s;", flag, terms.condition(0));
      }
    }
    use(flag, word, other);
  }

  /** Each way out of a loop sets the carry as its last step. */
  private void setAtExits(Local flag, Local word, String operand) {
    String set = "%s, %s %s= %s;".formatted(flag, word, sign(), operand);
    Local left = scope.temporary(32, "3");
    scope.line("while {");
    scope.line("%s -= 1;", left);
    scope.line("if %s == 0 { %s break; }", left, set);
    scope.line("%s", set);
    scope.line("if %s%s { %s; }", dice().oneOf("", "!"), flag, dice().oneOf("break", "continue"));
    scope.line("} (true)");
  }

  private String word(Local local) {
    return local.mmx() ? "7" : local.name();
  }

  private String sign() {
    return dice().oneOf("+", "-");
  }

  /** The last use may overwrite the flags. */
  void use(Local flag, Local word, Local other) {
    for (int count = dice().below(4); count > 0; count--) {
      keepFlags(flag, word, other);
    }
    switch (dice().below(5)) {
      case 0 -> new Blocks(scope).branch(dice().oneOf("", "!") + flag);
      case 1 -> new Blocks(scope).observeBool(flag);
      case 2 ->
          scope.line(
              "%s = %s if %s %s %s;", word, other, flag, dice().oneOf("&&", "||"), simple(word));
      default -> {
        String sign = sign();
        scope.line("%s, %s %s= %s %s %s;", flag, word, sign, other, sign, flag);
        scope.line("_, %s %s= 3 %s %s;", other, sign, sign, flag);
      }
    }
  }

  private String simple(Local word) {
    return "(%s < %s)".formatted(word, scope.terms().literal(word.bits()));
  }

  private void keepFlags(Local flag, Local word, Local other) {
    switch (dice().below(8)) {
      case 5 ->
          scope.line(
              "%s = %s((%du)%s);", word, Routine.flagKeeper(scope.script()), scope.bits(), other);
      case 0 -> scope.line("%s = 0;", dice().oneOf(word, other));
      case 1 -> scope.line("%s = %s;", word, other);
      case 2 -> scope.line("%s = !%s;", other, word);
      case 3 -> scope.line("%s += %d;", word, dice().oneOf(1, 5, 100));
      case 4 -> scope.line("if %s { %s = %s; }", flag, other, scope.terms().literal(word.bits()));
      default -> scope.line("%s = %s if %s%s;", other, word, dice().oneOf("", "!"), flag);
    }
  }

  private void harden(Local word) {
    Local mask = scope.temporary(Long.SIZE, "#init_msf()");
    Local taken = scope.declare(Type.BOOL, Storage.REG);
    scope.line("%s = %s;", taken, simple(word));
    scope.line("if %s {", taken);
    scope.line("%s = #update_msf(%s, %s);", mask, taken, mask);
    scope.line("%s = #protect_%d(%s, %s);", word, word.bits(), word, mask);
    scope.line("}");
  }

  private void wideProduct() {
    int bits = scope.script().held(dice().oneOf(16, 32, 64, 64));
    Terms terms = scope.terms();
    Local high = terms.variable(bits);
    Scope rest = scope.hiding(high.name());
    Local low = rest.terms().variable(bits);
    scope.line("%s, %s = %s * %s;", high, low, terms.atom(bits), terms.atom(bits));
    new Blocks(scope).observe(low);
  }
}
