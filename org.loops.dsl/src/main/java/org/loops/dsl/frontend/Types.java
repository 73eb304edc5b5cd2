package org.loops.dsl.frontend;

import java.math.BigInteger;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.syntax.Limits;
import org.loops.dsl.syntax.ast.Expression;
import org.loops.dsl.syntax.ast.StorageSyntax;
import org.loops.dsl.syntax.ast.TypeSyntax;

/** Types and storage classes as they are declared. */
final class Types {
  /** A type, with the annotations that its alias hands on to variables. */
  record Named(Type type, Annotations annotations) {}

  /** What the variables of one declaration share. */
  record Declared(Type type, Storage storage, boolean constant, Annotations annotations) {
    Variable variable(String name, Span declaration) {
      return new Variable(name, type, storage, constant, annotations, declaration);
    }
  }

  private final Walk walk;

  Types(Walk walk) {
    this.walk = walk;
  }

  /** From a spelling such as {@code u64} or {@code si8}. */
  static Type.Word word(String spelling) {
    Type.Flavour flavour =
        spelling.charAt(1) != 'i'
            ? Type.Flavour.PLAIN
            : spelling.startsWith("s") ? Type.Flavour.SIGNED : Type.Flavour.UNSIGNED;
    return new Type.Word(
        Integer.parseInt(spelling.substring(flavour == Type.Flavour.PLAIN ? 1 : 2)), flavour);
  }

  /** From the size of a cast or of an operator, such as {@code 64u} or {@code 8si}. */
  static Type.Word sized(String size) {
    boolean integer = size.endsWith("i");
    Type.Flavour flavour =
        !integer
            ? Type.Flavour.PLAIN
            : size.contains("s") ? Type.Flavour.SIGNED : Type.Flavour.UNSIGNED;
    return new Type.Word(
        Integer.parseInt(size.substring(0, size.length() - (integer ? 2 : 1))), flavour);
  }

  static String declaration(Variable variable) {
    return (variable.isMmx() ? "#[mmx] " : "")
        + variable.storage()
        + " "
        + variable.type()
        + " "
        + variable.name();
  }

  Named named(TypeSyntax syntax) {
    Named base =
        syntax.getAlias() != null
            ? walk.names.type(syntax.getAlias())
            : new Named(builtin(syntax.getBuiltin()), Annotations.NONE);
    if (syntax.getLength() == null) {
      return base;
    }
    if (!(base.type() instanceof Type.Word cell)) {
      String message =
          "the cells of an array are words, but `%s` is `%s`"
              .formatted(syntax.getAlias().getText(), base.type());
      throw walk.refusal(Code.TYPE_MISMATCH, syntax.getAlias(), message);
    }
    if (!Conversions.isPlain(cell)) {
      Span whole = walk.span(syntax);
      Span name =
          syntax.getAlias() != null
              ? walk.span(syntax.getAlias())
              : new Span(whole.file(), whole.start(), whole.start() + syntax.getBuiltin().length());
      walk.transcriber.replace(name, Type.Word.of(cell.bits()).toString());
    }
    return new Named(array(cell, syntax.getLength(), "the size of an array"), base.annotations());
  }

  private static Type builtin(String spelling) {
    return switch (spelling) {
      case "bool" -> Type.BOOL;
      case "int" -> Type.INT;
      default -> word(spelling);
    };
  }

  Type.Array array(Type.Word cell, Expression length, String what) {
    BigInteger cells = walk.globals.integer(length, what);
    if (cells.signum() < 0) {
      throw walk.refusal(
          Code.BAD_ARRAY_SIZE,
          length,
          "%s cannot be negative, but this is %s".formatted(what, cells));
    }
    if (cells.compareTo(BigInteger.valueOf(Limits.ARRAY_BYTES / cell.bytes())) > 0) {
      throw new Refusal(Limits.exceeded(walk.span(length), what, Limits.ARRAY_BYTES, "bytes"));
    }
    return new Type.Array(cell, cells.intValue());
  }

  Declared declared(StorageSyntax storageSyntax, TypeSyntax typeSyntax, Annotations annotations) {
    Named named = named(typeSyntax);
    Type type = named.type();
    Storage storage = storage(storageSyntax);
    if (storage.isPointer() && !(type instanceof Type.Array)) {
      throw walk.refusal(
          Code.WRONG_STORAGE,
          typeSyntax,
          "a `%s` points to an array, but `%s` is none".formatted(storage, type));
    }
    if ((storage == Storage.STACK || storage == Storage.GLOBAL)
        && (type instanceof Type.Bool || type instanceof Type.Int)) {
      throw new Refusal(
          walk.error(
                  Code.WRONG_STORAGE,
                  storageSyntax,
                  "only words and arrays can be `%s`, and `%s` is neither".formatted(storage, type))
              .cure(
                  type instanceof Type.Int
                      ? "write `inline int`, or a word type such as `u64`"
                      : "write `reg bool`"));
    }
    if ((storage == Storage.REG || storage == Storage.INLINE)
        && type instanceof Type.Array array
        && array.length() > Limits.REGISTER_ARRAY_CELLS) {
      throw new Refusal(
          Limits.exceeded(
              walk.span(typeSyntax), "this register array", Limits.REGISTER_ARRAY_CELLS, "cells"));
    }
    return new Declared(
        type,
        storage,
        "const".equals(storageSyntax.getAccess()),
        named.annotations().and(annotations));
  }

  static Storage storage(StorageSyntax syntax) {
    return switch (syntax.getKind()) {
      case "reg" -> syntax.isPointer() ? Storage.REG_PTR : Storage.REG;
      case "stack" -> syntax.isPointer() ? Storage.STACK_PTR : Storage.STACK;
      case "inline" -> Storage.INLINE;
      default -> Storage.GLOBAL;
    };
  }
}
