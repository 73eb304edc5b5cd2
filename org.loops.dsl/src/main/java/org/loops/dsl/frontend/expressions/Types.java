package org.loops.dsl.frontend.expressions;

import java.math.BigInteger;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.context.Names;
import org.loops.dsl.frontend.context.Names.NamedType;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.syntax.Limits;
import org.loops.dsl.syntax.ast.Expression;
import org.loops.dsl.syntax.ast.StorageSyntax;
import org.loops.dsl.syntax.ast.TypeSyntax;

/** Types and storage classes as they are declared. */
public record Types(Context context, Names names, ConstantReader constants) {

  /** What the variables of one declaration share. */
  public record Declared(Type type, Storage storage, boolean constant, Annotations annotations) {
    public Variable variable(String name, Span declaration) {
      return new Variable(name, type, storage, constant, annotations, declaration);
    }
  }

  public NamedType named(TypeSyntax syntax) {
    NamedType base =
        syntax.getAlias() != null
            ? names.type(syntax.getAlias())
            : new NamedType(builtin(syntax.getBuiltin()), Annotations.NONE);
    if (syntax.getLength() == null) {
      return base;
    }
    if (!(base.type() instanceof Type.Word cell)) {
      String message =
          "the cells of an array are words, but `%s` is `%s`"
              .formatted(syntax.getAlias().getText(), base.type());
      throw context.refusal(Code.TYPE_MISMATCH, syntax.getAlias(), message);
    }
    if (!cell.isPlain()) {
      Span whole = context.span(syntax);
      Span name =
          syntax.getAlias() != null
              ? context.span(syntax.getAlias())
              : whole.between(whole.start(), whole.start() + syntax.getBuiltin().length());
      context.transcriber.replace(name, Type.Word.of(cell.bits()).toString());
    }
    return new NamedType(
        array(cell, syntax.getLength(), "the size of an array"), base.annotations());
  }

  private static Type builtin(String spelling) {
    return switch (spelling) {
      case "bool" -> Type.BOOL;
      case "int" -> Type.INT;
      default -> LiteralReader.word(spelling);
    };
  }

  Type.Array array(Type.Word cell, Expression length, String what) {
    return array(cell, constants.integer(length, what), context.span(length), what);
  }

  public static Type.Array array(Type.Word cell, BigInteger cells, Span length, String what) {
    if (cells.signum() < 0) {
      String message = "%s cannot be negative, but this is %s".formatted(what, cells);
      throw new Refusal(Code.BAD_ARRAY_SIZE, length, message);
    }
    if (cells.compareTo(BigInteger.valueOf(Limits.ARRAY_BYTES / cell.bytes())) > 0) {
      throw Limits.exceeded(length, what, Limits.ARRAY_BYTES, "bytes");
    }
    return new Type.Array(cell, cells.intValue());
  }

  public Declared declared(
      StorageSyntax storageSyntax, TypeSyntax typeSyntax, Annotations annotations) {
    NamedType named = named(typeSyntax);
    Type type = named.type();
    Storage storage = storage(storageSyntax);
    if (storage.isPointer() && !(type instanceof Type.Array)) {
      String message = "a `%s` points to an array, but `%s` is none".formatted(storage, type);
      throw context.refusal(Code.WRONG_STORAGE, typeSyntax, message);
    }
    if ((storage == Storage.STACK || storage == Storage.GLOBAL)
        && (type instanceof Type.Bool || type instanceof Type.Int)) {
      String message = "only words and arrays can be `%s`, and `%s` is neither";
      String cure =
          type instanceof Type.Int ? "`inline int`, or a word type such as `u64`" : "`reg bool`";
      throw context
          .refusal(Code.WRONG_STORAGE, storageSyntax, message.formatted(storage, type))
          .cure("write " + cure);
    }
    if ((storage == Storage.REG || storage == Storage.INLINE)
        && type instanceof Type.Array array
        && array.length() > Limits.REGISTER_ARRAY_CELLS) {
      throw Limits.exceeded(
          context.span(typeSyntax), "this register array", Limits.REGISTER_ARRAY_CELLS, "cells");
    }
    boolean constant = "const".equals(storageSyntax.getAccess());
    return new Declared(type, storage, constant, named.annotations().and(annotations));
  }

  public static Storage storage(StorageSyntax syntax) {
    return switch (syntax.getKind()) {
      case "reg" -> syntax.isPointer() ? Storage.REG_PTR : Storage.REG;
      case "stack" -> syntax.isPointer() ? Storage.STACK_PTR : Storage.STACK;
      case "inline" -> Storage.INLINE;
      default -> Storage.GLOBAL;
    };
  }
}
