"""Uploads a floor and a wall, and walks a player into the wall. Usage: tick.py [HOST:PORT]"""

import sys

import trihit


def main(address: str = "127.0.0.1:7341") -> None:
    client = trihit.Client(address)
    client.put_mesh("floor", [[-9, 0, -9], [0, 0, 9], [9, 0, -9]], [[0, 1, 2]])
    client.put_mesh("wall", [[0, 0, -9], [0, 0, 9], [0, 9, 0]], [[0, 1, 2]])
    at_x_2 = trihit.transform(position=(2, 0, 0))
    scene = trihit.Scene([trihit.Placement("floor"), trihit.Placement("wall", at_x_2)])

    # A game does this part in each tick.
    steps = [[(0, 0.1, 0), (5, -1, 0)]]
    feet = [(0, 1, 0), (50, 1, 0)]
    moved, ground = client.tick([
        trihit.Move(scene, steps, radius=0.4, height=1.8, step_up=0.35),
        trihit.Ground("floor", feet, step_up=0.35),
    ])
    at_wall = moved.contacts[0] & trihit.Contact.WALL
    print(f"move: x = {moved.ends[0, 0]:.2f}, {'at a wall' if at_wall else 'in the open'}")
    for height, miss in zip(ground.heights, ground.miss):
        print("ground: miss" if miss else f"ground: {height:g}")


if __name__ == "__main__":
    try:
        main(*sys.argv[1:2])
    except trihit.Error as error:
        sys.exit(f"tick: {error}")
