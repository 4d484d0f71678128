module

/-!
Library functions whose definitions cannot be run backwards, each with an equation that can.
Every call of the function is an instance of its equation.
-/

@[expose] public section
set_option autoImplicit true
namespace LeanBridge.Inverse

theorem reverse {α : Type} (ys : List α) : List.reverse ys.reverse = ys := List.reverse_reverse ys

theorem arrayAppend {α : Type} (xs ys : List α) : Array.append ⟨xs⟩ ⟨ys⟩ = ⟨xs ++ ys⟩ :=
  List.append_toArray xs ys

theorem arrayPush {α : Type} (xs : List α) (x : α) : Array.push ⟨xs⟩ x = ⟨xs ++ [x]⟩ :=
  List.push_toArray xs x

theorem stringOfList (s : String) : String.ofList s.toList = s := String.ofList_toList

theorem stringToList (cs : List Char) : String.toList (.ofList cs) = cs := String.toList_ofList

theorem stringLength (cs : List Char) : String.length (.ofList cs) = cs.length := String.length_ofList

theorem stringAppend (cs ds : List Char) : String.append (.ofList cs) (.ofList ds) = .ofList (cs ++ ds) :=
  String.ofList_append.symm

end LeanBridge.Inverse
end
