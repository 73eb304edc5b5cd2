package org.loops.dsl.tests.generator;

import java.util.Optional;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.tests.harness.Dice;

/** Keeps to one rule, so that none is refused: an array that can be written has no other name. */
record ArrayStatements(Scope scope) {
  private Dice dice() {
    return scope.dice();
  }

  void any() {
    Optional<Local> source = scope.any(Local::isArray);
    if (source.isEmpty() || dice().toss()) {
      boolean inRegisters = scope.hasRoomFor(3) && dice().oneIn(3);
      Type.Word cell = Type.Word.of(scope.terms().width());
      introduce(
          new Type.Array(cell, dice().between(2, inRegisters ? 3 : 9)),
          inRegisters ? Storage.REG : Storage.STACK);
    } else if (source.get().isArrayInMemory()) {
      copyPart(source.get());
    } else {
      copyRegisters(source.get());
    }
  }

  Local introduce(Type.Array type, Storage storage) {
    Local array = scope.declare(type, storage);
    boolean unrolled = storage == Storage.REG || dice().oneIn(4);
    Local counter =
        unrolled
            ? scope.declare(Type.INT, Storage.INLINE)
            : scope.declare(scope.script().word(), Storage.REG);
    String value = scope.with(counter.below(type.length())).terms().word(array.bits(), 1);
    scope.line(
        "for %s = 0 to %d { %s[%s] = %s + (%du)%s; }",
        counter, type.length(), array, counter, value, array.bits(), counter);
    scope.add(array);
    return array;
  }

  private void copyPart(Local source) {
    int length = dice().between(1, source.length());
    Optional<Local> target =
        scope.any(
            each ->
                each.isArrayInMemory()
                    && each.writable()
                    && each.bits() == source.bits()
                    && each.length() >= length);
    String size = dice().oneIn(4) ? "_8" : "";
    if (target.isEmpty() || dice().oneIn(3)) {
      Storage storage =
          size.isEmpty() && scope.hasRoomFor(length + 2) ? Storage.REG : Storage.STACK;
      Local copy = scope.declare(new Type.Array(Type.Word.of(source.bits()), length), storage);
      scope.line("%s = #copy%s(%s);", copy, size, scope.terms().slice(source, length));
      scope.add(copy);
    } else if (target.get().equals(source)) {
      int starts = source.length() - length + 1;
      scope.line(
          "%s[%d:%d] = #copy%s(%s[%d:%d]);",
          source, dice().below(starts), length, size, source, dice().below(starts), length);
    } else {
      Terms terms = scope.terms();
      String start = terms.anyIndex(source.length() - length + 1);
      scope.line(
          "%s = #copy%s(%s[%s:%d]);",
          terms.slice(target.get(), length), size, source, start, length);
    }
  }

  private void copyRegisters(Local source) {
    Local copy = scope.declare(source.type(), Storage.STACK);
    scope.line("%s = #copy(%s);", copy, source);
    scope.add(copy);
    if (source.writable() && source.length() > 1) {
      int length = source.length() - 1;
      int to = dice().below(2);
      scope.line("%s[%d:%d] = %s[%d:%d];", source, to, length, source, 1 - to, length);
    }
  }

  /** A block in which a pointer stands for a part of an array. */
  void lend() {
    Local array =
        scope
            .any(Local::isArrayInMemory)
            .orElseGet(() -> introduce(new Type.Array(Type.Word.U32, 6), Storage.STACK));
    int length = dice().between(1, array.length());
    String slice = scope.terms().slice(array, length);
    Local pointer =
        scope.fresh(new Type.Array(Type.Word.of(array.bits()), length), Storage.REG_PTR);
    scope.line("%s %s = %s;", pointer.kind(), pointer, slice);
    if (dice().oneIn(4)) {
      Local parked = scope.fresh(pointer.type(), Storage.STACK_PTR);
      scope.line(
          "%s %s = %s;",
          dice().toss() || !scope.script().isX86() ? parked.kind() : pointer.inMmx().kind(),
          parked,
          pointer);
      Blocks.nested(scope.freezing(slice), 1);
      scope.line("%s = %s;", pointer, parked);
    }
    if (array.writable() && !dice().oneIn(4)) {
      Scope inside = scope.freezing(slice).hiding(array.name()).with(pointer);
      scope.line(
          "%s += %s;",
          inside.terms().cell(pointer, array.bits()), inside.terms().word(array.bits()));
      Blocks.nested(inside.leftBy(), 1);
      scope.line("%s = %s;", slice, pointer);
    } else {
      Blocks.nested(scope.freezing(array.name()).with(pointer.readOnly()), 1);
      new Blocks(scope).observe(pointer);
    }
  }
}
