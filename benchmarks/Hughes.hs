-- The finite map of specs/Hughes.lean under QuickCheck, with the generator of Hughes's paper.
-- Its numbers are unbounded, like Lean's `Int`.
-- Usage: Hughes PROPERTY TESTS. `size` in place of a property prints the mean nodes of a tree.
module Main (main) where

import Data.Function (on)
import Data.List (insert, nubBy, sort)
import System.Environment (getArgs)
import System.Exit (die)
import Test.QuickCheck

data Tree = Leaf | Node Tree Integer Integer Tree deriving (Eq, Show)

pairs :: Tree -> [(Integer, Integer)]
pairs Leaf = []
pairs (Node l k v r) = pairs l ++ (k, v) : pairs r

-- By bounds, as in the Lean version, which is quicker than comparing with every key below.
valid :: Tree -> Bool
valid = between Nothing Nothing
  where
    between _ _ Leaf = True
    between lo hi (Node l k _ r) = all (< k) lo && all (k <) hi && between lo (Just k) l && between (Just k) hi r

search :: Integer -> Tree -> Maybe Integer
search _ Leaf = Nothing
search k (Node l x w r)
  | k < x = search k l
  | k > x = search k r
  | otherwise = Just w

put :: Integer -> Integer -> Tree -> Tree
put k v Leaf = Node Leaf k v Leaf
put k v (Node l x w r)
  | k < x = Node (put k v l) x w r
  | k > x = Node l x w (put k v r)
  | otherwise = Node l x v r

below, above :: Integer -> Tree -> Tree
below _ Leaf = Leaf
below k (Node l x w r) = if k <= x then below k l else Node l x w (below k r)
above _ Leaf = Leaf
above k (Node l x w r) = if k >= x then above k r else Node (above k l) x w r

merge :: Tree -> Tree -> Tree
merge Leaf u = u
merge t Leaf = t
merge (Node l x w r) u = Node (merge l (below x u)) x w (merge r (above x u))

instance Arbitrary Tree where
  arbitrary = foldr (uncurry put) Leaf <$> (arbitrary :: Gen [(Integer, Integer)])

properties :: [(String, Property)]
properties =
  [ ("InsertValid", property $ \k v t -> valid (put k v t)),
    ("InsertPost", property $ \k j v t -> search j (put k v t) == if k == j then Just v else search j t),
    ("InsertModel", property $ \k v t -> pairs (put k v t) == insert (k, v) (filter ((/= k) . fst) (pairs t))),
    ("UnionModel", property $ \t u -> pairs (merge t u) == sort (pairs t ++ fresh (pairs u) (pairs t)))
  ]
  where
    fresh qs ps = [q | q <- nubBy ((==) `on` fst) qs, all ((/= fst q) . fst) ps]

main :: IO ()
main = do
  [name, count] <- getArgs
  case lookup name properties of
    Just checked -> do
      result <- quickCheckWithResult stdArgs {maxSuccess = read count, chatty = False} checked
      if isSuccess result then print (numTests result) else die (show result)
    Nothing -> do
      trees <- generate (mapM (\i -> resize (i `mod` 100) arbitrary) [0 .. read count - 1 :: Int])
      print (fromIntegral (sum (map (length . pairs) trees)) / fromIntegral (length trees) :: Double)
